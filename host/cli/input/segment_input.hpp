#pragma once

#include <cstddef>
#include <vector>

#include "cli/input/source.hpp"
#include "cli/input/table.hpp"
#include "transect/segments.hpp"

namespace transect::cli {

struct SegmentInput {
  Source source;
  std::vector<double> coordinates{};  ///< x0, y0, x1, y1 of each segment in turn.
  bool are_points = false;            ///< They were points, and so have no length.

  [[nodiscard]] std::size_t size() const { return coordinates.size() / 4; }
  [[nodiscard]] Segment<double> operator[](std::size_t i) const { return view().columns()[i]; }
  [[nodiscard]] Segments<double> view() const {
    if (coordinates.empty()) return {{}, 0};
    const double* first = coordinates.data();
    return {{first, first + 1, first + 2, first + 3, 4}, size()};
  }
};

/// Reads a table of segments, or the edges of a line or polygon layer.
[[nodiscard]] SegmentInput read_segments(const TableFile& file);
/// The same, refusing by number a segment with an invalid coordinate.
[[nodiscard]] SegmentInput read_valid_segments(const TableFile& file);
/// As that, but a file of points will do too.
[[nodiscard]] SegmentInput read_segments_or_points(const TableFile& file);

}  // namespace transect::cli
