#pragma once

#include <array>
#include <optional>
#include <vector>

#include "backend/contours.hpp"
#include "runtime/spill.hpp"
#include "transect/stream.hpp"

namespace transect::stream {

/// Collects a raster's whole lines and its border, which polygons are then made of. Once they and
/// that work would pass the memory budget, everything goes to disk.
class OutlineStore {
 public:
  explicit OutlineStore(const StreamOptions& options);

  void add_lines(const detail::Contours& lines);
  /// Takes a window's border, less what it has in common with the windows beside it.
  void add_border(Buffer<rules::BorderSide> sides, std::int32_t first_row);

  /// Once everything has been added. The view lasts as long as this object.
  [[nodiscard]] detail::Outlines finish(bool mirrored, rules::LevelRange bands);
  /// Null unless the outlines are on disk.
  [[nodiscard]] Spill* spill() { return spill_ ? &*spill_ : nullptr; }

 private:
  enum Part : std::uint8_t { coords, edges, offsets, level_index, border, part_count };

  struct Array {
    std::vector<std::byte> in_memory;
    std::optional<SpillFile> file;
    std::shared_ptr<void> mapped;
  };

  void append(Part part, std::span<const std::byte> bytes);
  void spend(std::size_t bytes);
  template <class T>
  const T* view(Part part);

  const StreamOptions& options_;
  std::size_t spent_ = 0;
  std::size_t line_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::size_t side_count_ = 0;
  std::vector<rules::BorderSide> border_above_;
  std::optional<Spill> spill_;
  std::array<Array, part_count> arrays_;
};

}  // namespace transect::stream
