#pragma once

#include <span>

#include "transect/levels.hpp"
#include "transect/polygons.hpp"
#include "transect/raster.hpp"

namespace transect {

/// Polygons, and for each the values [low, high) that it holds. Use `Bands` or `DeviceBands`.
template <Memory Where>
struct BasicBands : BasicPolygons<Where> {
  BufferIn<Where, double> low;
  BufferIn<Where, double> high;
};

using Bands = BasicBands<Memory::host>;
using DeviceBands = BasicBands<Memory::device>;

/// The regions between consecutive levels, from the lowest band up. Levels are as for `isolines`,
/// and may also be -infinity or +infinity.
///
/// Polygons are OGC-valid and bounded by the very vertices that `isolines` gives. With levels that
/// span the data, they tile the cells that have no void, without gap or overlap.
[[nodiscard]] Bands isobands(const Context& context, const Raster& raster,
                             std::span<const double> levels);
[[nodiscard]] DeviceBands isobands(const Context& context, const DeviceRaster& raster,
                                   std::span<const double> levels);

[[nodiscard]] inline Bands download(const Context& context, const DeviceBands& bands) {
  return {download(context, static_cast<const DevicePolygons&>(bands)),
          download(context, bands.low), download(context, bands.high)};
}

}  // namespace transect
