#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/select.hpp"
#include "transect/buffer.hpp"
#include "transect/rules/cell.hpp"

namespace transect::cpu {

/// The ranks of one row of samples, between voids: one before, and enough after for `select`.
///
/// Most of a map is far from any line. So the row notes which of its pieces have one rank
/// throughout; ranking another row into it can then leave them be, and tests can pass them over.
class RankRow {
 public:
  static constexpr std::int32_t piece = 128;
  static constexpr std::int32_t mixed = -2;

  explicit RankRow(std::int32_t columns)
      : padded_((columns / select_width + 1) * select_width + 1),
        flat_(padded_.size() / piece + 1) {
    clear();
  }

  /// Makes every sample a void.
  void clear() {
    std::ranges::fill(padded_, rules::void_rank);
    std::ranges::fill(flat_, mixed);
  }

  [[nodiscard]] std::size_t padded_size() const { return padded_.size(); }
  [[nodiscard]] const std::int32_t* padded() const { return padded_.data(); }
  [[nodiscard]] const std::int32_t* ranks() const { return padded_.data() + 1; }
  [[nodiscard]] std::int32_t* ranks() { return padded_.data() + 1; }
  /// The rank throughout the piece that holds a column, or `mixed`.
  [[nodiscard]] std::int32_t flat(std::size_t column) const { return flat_[column / piece]; }
  void set_flat(std::size_t column, std::int32_t rank) { flat_[column / piece] = rank; }

 private:
  Buffer<std::int32_t> padded_;
  Buffer<std::int32_t> flat_;
};

}  // namespace transect::cpu
