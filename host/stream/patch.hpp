#pragma once

#include <vector>

#include "backend/contours.hpp"
#include "cpu/workers.hpp"
#include "stream/chunks.hpp"

namespace transect::stream {

/// A rectangle of samples within a raster. Those of its sides that lie inside are seams.
struct Frame {
  std::int32_t first_row;
  std::int32_t last_row;
  std::int32_t first_column;
  std::int32_t last_column;
  std::int32_t raster_rows;
  std::int32_t raster_columns;

  [[nodiscard]] bool on_seam(rules::GridEdge edge) const {
    const auto is_seam = [](std::int32_t at, std::int32_t first, std::int32_t last,
                            std::int32_t size) {
      return (at == first || at == last) && at > 0 && at < size - 1;
    };
    const rules::GridPoint start = rules::start_of(edge);
    return rules::runs_down(edge)
               ? is_seam(rules::column_of(start), first_column, last_column, raster_columns)
               : is_seam(rules::row_of(start), first_row, last_row, raster_rows);
  }
  [[nodiscard]] bool on_seam(const rules::BorderSide& side) const {
    return on_seam(rules::edge_of(rules::cell_of(side.key), rules::side_of(side.key)));
  }
};

/// The contours within a frame that no finished shape has used up. Grid edges are the raster's.
struct Patch {
  /// Bit 0 for a line, and bit 1 for the same line backwards.
  static constexpr std::uint8_t both_ways = 3;

  Frame frame{};
  detail::Shapes shapes{};
  bool mirrored = false;
  Buffer<double> levels{};
  detail::Contours contours{};        ///< Lines in their final order.
  Buffer<rules::GridPoint> pivots{};  ///< Of each line, as `cpu::LineSummary` has them.
  Buffer<std::uint8_t> open_ways{};   ///< Of each line: those that may bound an open polygon.
  Buffer<std::uint8_t> open_sides{};  ///< Of each side of the border: 1 if it may do so.

  [[nodiscard]] std::span<const rules::GridEdge> edges_of(std::size_t line) const {
    return {&contours.edges[contours.offsets[line]],
            static_cast<std::size_t>(contours.offsets[line + 1] - contours.offsets[line])};
  }
  [[nodiscard]] rules::LineOrder order_of(std::size_t line) const;

  /// Copies some lines, with their edges if asked for.
  [[nodiscard]] detail::Contours copy_lines(std::span<const std::size_t> lines,
                                            bool with_edges) const;
  /// Drops all but these lines and sides. Both lists ascend.
  void keep(std::span<const std::size_t> lines, std::span<const std::size_t> sides);
};

[[nodiscard]] Buffer<std::byte> bytes_of(const Patch& patch);
/// Throws `InvalidInput` if the bytes are cut short or run on.
[[nodiscard]] Patch patch_of(std::span<const std::byte> bytes);

/// Stitches two patches along their common seam. Throws `InvalidInput` if they have none.
[[nodiscard]] Patch joined(const Patch& first, const Patch& second);

/// Takes the polygons that touch no seam out of a patch, with a key for each.
[[nodiscard]] Bands take_finished_bands(const cpu::Workers& workers, Patch& patch,
                                        std::vector<OrderKey>& keys);

}  // namespace transect::stream
