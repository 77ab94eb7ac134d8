#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/cell_rows.hpp"
#include "transect/buffer.hpp"
#include "transect/context.hpp"

namespace transect::cpu {

/// The crossings of one strip, each linked to the next on its line. Reusable for many strips.
///
/// A border of voids surrounds the strip, so every crossing leads into some cell. Each cell numbers
/// the crossings of its right and then its bottom side, so a loop's lowest-numbered crossing is the
/// one on its lowest grid edge.
class CrossingGraph {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Crossing {
    std::uint32_t next;   ///< `none` if it leads into a void.
    std::uint32_t entry;  ///< The cell that it leads into, times four, plus the side. Row-major.
  };

  CrossingGraph(const Field& field, InstructionSet instruction_set);

  /// The most rows of cells in a strip of a field so wide.
  static std::int32_t most_rows(std::int32_t columns);

  void link(std::int32_t first_row, std::int32_t last_row);

  [[nodiscard]] std::span<Crossing> crossings() { return {crossings_.data(), size_}; }
  [[nodiscard]] std::int32_t level(std::uint32_t crossing) const { return levels_[crossing]; }
  /// The crossings that lead out of a void.
  [[nodiscard]] std::span<const std::uint32_t> heads() const { return heads_; }

  /// Turns an `entry` back into grid numbers. A copy of it can stay in registers.
  struct Decoder {
    unsigned column_bits;
    rules::GridPoint origin;

    [[nodiscard]] rules::GridPoint cell(std::uint32_t entry) const {
      const std::uint32_t local = entry / 4;
      return origin + rules::grid_point(local >> column_bits, local & ((1U << column_bits) - 1));
    }
    [[nodiscard]] rules::GridEdge edge(std::uint32_t entry) const {
      return rules::edge_of(cell(entry), entry % 4);
    }
  };

  [[nodiscard]] Decoder decoder() const { return decoder_; }

 private:
  struct CellBatch;

  void link_row(std::uint32_t local_row, std::span<const std::byte> upcoming);
  void number_crossings(CellBatch& batch);
  void link_first_levels(CellBatch& batch);
  void link_other_levels(const rules::Cell& cell, std::uint32_t entry, const std::uint32_t* base);
  void link_void(const rules::Cell& cell, std::uint32_t entry, const std::uint32_t* base);
  void reserve(std::size_t wanted);

  const Field& field_;
  InstructionSet instruction_set_;
  Decoder decoder_;
  CellRows rows_;
  Buffer<std::uint32_t> active_;
  Buffer<std::uint32_t> top_base_;  // For each column: the top side's crossing, less its level.
  Buffer<Crossing> crossings_;
  Buffer<std::int32_t> levels_;
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> heads_;
};

}  // namespace transect::cpu
