#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "transect/buffer.hpp"
#include "transect/rules/cell.hpp"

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
};

/// Where a line crosses an edge of a seam, or a polygon runs along one.
struct OpenEnd {
  rules::GridEdge edge;
  std::int32_t level;  ///< Or band.
  std::uint32_t shape;

  /// The shape does not count.
  friend bool operator<(const OpenEnd& a, const OpenEnd& b) {
    return a.edge != b.edge ? a.edge < b.edge : a.level < b.level;
  }
};

/// The shapes that may go on beyond a frame, known only by their ends.
struct OpenEnds {
  Frame frame{};
  Buffer<OpenEnd> ends{};             ///< Sorted.
  Buffer<rules::GridPoint> pivots{};  ///< Of each shape, as `cpu::LineSummary` has them.

  static void for_members(auto& open, const auto& value, const auto& array) {
    value(open.frame);
    array(open.ends);
    array(open.pivots);
  }
};

/// What becomes of a shape in a join: its number among those that stay open, or one of these.
using Outcome = std::int32_t;
inline constexpr Outcome comes_out_whole = -1;
inline constexpr Outcome is_dropped = -2;  ///< It turned out to be a dot.

struct JoinedEnds {
  OpenEnds open;
  std::array<Buffer<Outcome>, 2> outcomes;  ///< Of the first frame's shapes, and of the second's.
};

/// Unites the shapes that meet on the common seam. Throws `InvalidInput` if there is none.
[[nodiscard]] JoinedEnds joined(const OpenEnds& first, const OpenEnds& second);

/// Follows an open shape of a chunk through its joins.
[[nodiscard]] bool is_made_whole_by_last(std::span<const std::span<const Outcome>> joins,
                                         Outcome shape);

}  // namespace transect::stream
