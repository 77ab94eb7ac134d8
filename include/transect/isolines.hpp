#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "transect/buffer.hpp"
#include "transect/context.hpp"
#include "transect/device_memory.hpp"
#include "transect/levels.hpp"
#include "transect/raster.hpp"

namespace transect {

/// A flat batch of contour lines, laid out as GeoArrow's. Use `Lines` or `DeviceLines`.
template <Memory Where>
struct BasicLines {
  BufferIn<Where, Point<double>> coords;
  BufferIn<Where, std::int64_t>
      offsets;  ///< Line i is `coords[offsets[i]]` up to `coords[offsets[i + 1]]`.
  BufferIn<Where, double> level;  ///< One for each line.

  [[nodiscard]] std::size_t size() const { return level.size(); }
};

using Lines = BasicLines<Memory::host>;
using DeviceLines = BasicLines<Memory::device>;

/// The contour lines of a raster at all the levels, in one pass. The levels are finite and in host
/// memory; their order and repeats do not matter. A sample is inside when it is >= the level.
///
/// Lines are simple, never meet, and keep the higher side on their left. Each vertex is within 2e-6
/// cell of the linear interpolation; where float64 output coordinates are too coarse for that, the
/// call throws `InvalidInput`. A closed line ends with its first vertex. Lines are ordered by the
/// last cell that they visit (row-major), then by level, then by first grid edge.
[[nodiscard]] Lines isolines(const Context& context, const Raster& raster,
                             std::span<const double> levels);
/// Waits on the stream to learn the result's size, which is under 2^31 line segments.
[[nodiscard]] DeviceLines isolines(const Context& context, const DeviceRaster& raster,
                                   std::span<const double> levels);

[[nodiscard]] inline Lines download(const Context& context, const DeviceLines& lines) {
  return {download(context, lines.coords), download(context, lines.offsets),
          download(context, lines.level)};
}

}  // namespace transect
