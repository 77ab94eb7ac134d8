#pragma once

#include <cstdint>
#include <span>

#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

// Many small rasters in one call, such as masks or sprites. On a GPU they share every launch.
namespace transect {

/// Rasters of one shape, each starting where one more row of the one before would. All their rows
/// together are at most `max_raster_side`. Use `RasterStack` or `DeviceRasterStack`.
template <Memory Where>
struct BasicRasterStack {
  BasicRaster<Where> first;  ///< Its nodata, geotransform and grid hold for each raster.
  std::int64_t count;

  BasicRasterStack(const BasicRaster<Where>& raster, std::int64_t how_many)
      : first(raster), count(how_many) {}
};

using RasterStack = BasicRasterStack<Memory::host>;
using DeviceRasterStack = BasicRasterStack<Memory::device>;

/// The results of all rasters, one after another. Each is what a call on that raster gives.
template <template <Memory> class Shapes, Memory Where>
struct Stacked : Shapes<Where> {
  /// Where each raster's lines or polygons start, then their end.
  BufferIn<Where, std::int64_t> raster_offsets;
};

using StackLines = Stacked<BasicLines, Memory::host>;
using StackBands = Stacked<BasicBands, Memory::host>;
using DeviceStackLines = Stacked<BasicLines, Memory::device>;
using DeviceStackBands = Stacked<BasicBands, Memory::device>;

[[nodiscard]] StackLines isolines(const Context& context, const RasterStack& stack,
                                  std::span<const double> levels);
[[nodiscard]] DeviceStackLines isolines(const Context& context, const DeviceRasterStack& stack,
                                        std::span<const double> levels);
[[nodiscard]] StackBands isobands(const Context& context, const RasterStack& stack,
                                  std::span<const double> levels);
[[nodiscard]] DeviceStackBands isobands(const Context& context, const DeviceRasterStack& stack,
                                        std::span<const double> levels);

template <template <Memory> class Shapes>
[[nodiscard]] Stacked<Shapes, Memory::host> download(
    const Context& context, const Stacked<Shapes, Memory::device>& shapes) {
  return {download(context, static_cast<const Shapes<Memory::device>&>(shapes)),
          download(context, shapes.raster_offsets)};
}

}  // namespace transect
