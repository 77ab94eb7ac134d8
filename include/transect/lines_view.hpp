#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/device_memory.hpp"
#include "transect/rules/geometry.hpp"

namespace transect {

/// A flat batch of lines, laid out as GeoArrow's.
struct Polylines {
  Buffer<Point<double>> coords;
  Buffer<std::int64_t> offsets;  ///< Line i is `coords[offsets[i]]` up to `coords[offsets[i + 1]]`.

  [[nodiscard]] std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
};

/// Such a batch in the caller's memory. Use `LinesView` or `DeviceLinesView`. Calls refuse offsets
/// and coordinates as they do those of a `PolygonView`.
template <Memory Where>
struct BasicLinesView {
  SpanIn<Where, const Point<double>> coords;
  SpanIn<Where, const std::int64_t> offsets;

  BasicLinesView(SpanIn<Where, const Point<double>> all_coords,
                 SpanIn<Where, const std::int64_t> line_offsets)
      : coords(all_coords), offsets(line_offsets) {}
  /// From `Polylines` or contour lines.
  template <class Batch>
    requires std::is_convertible_v<const decltype(Batch::offsets)&, decltype(offsets)>
  BasicLinesView(const Batch& lines) : BasicLinesView(lines.coords, lines.offsets) {}

  [[nodiscard]] std::size_t size() const { return offsets.size() == 0 ? 0 : offsets.size() - 1; }
};

using LinesView = BasicLinesView<Memory::host>;
using DeviceLinesView = BasicLinesView<Memory::device>;

}  // namespace transect
