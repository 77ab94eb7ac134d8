#pragma once

#include <cstdint>
#include <optional>

#include "transect/box.hpp"
#include "transect/context.hpp"
#include "transect/iso_function.hpp"
#include "transect/polygons.hpp"

namespace transect {

/// Counted from the tile at (x0, y0).
struct TileIndex {
  std::int32_t x;
  std::int32_t y;
};

struct TraceOptions {
  Box bounds;
  /// A cell's width and height. The last column and row may be narrower.
  Point<double> cell;
  /// False-position steps on each crossed edge, at most 64; 0 is linear interpolation.
  int refine = 2;
  /// How often to halve the cells that the boundary passes through, at most 16. Each boundary that
  /// the coarse grid sees comes out as it would on the fine grid.
  int subdivide = 0;
  /// Cuts the output every so many cells; 0 for no cuts. A tile depends only on f within it.
  int tile = 0;
  /// Traces just this tile, giving the bytes that it has in the whole result.
  std::optional<TileIndex> only_tile{};
};

/// Polygons, tile by tile and row by row, and the tile of each. Use `Region` or `DeviceRegion`.
template <Memory Where>
struct BasicRegion : BasicPolygons<Where> {
  BufferIn<Where, TileIndex> tile;
};

using Region = BasicRegion<Memory::host>;
using DeviceRegion = BasicRegion<Memory::device>;

/// The region where f(x, y) < 0, as valid polygons that are closed along the bounds. Zero and NaN
/// are outside. A saddle follows f at the cell's centre.
///
/// f is an `Expression`, or a functor that takes two doubles and may be called from many threads.
/// To run on a GPU a functor is `TRANSECT_HOST_DEVICE`, trivially copyable and compiled by nvcc,
/// and the context is a CUDA one.
/// Both back ends give the same bytes if f does: see transect/functions.hpp.
[[nodiscard]] Region trace(const Context& context, const IsoFunction& f,
                           const TraceOptions& options);

/// The same on the GPU, leaving the result there.
[[nodiscard]] DeviceRegion trace_on_device(const Context& context, const IsoFunction& f,
                                           const TraceOptions& options);

[[nodiscard]] inline Region download(const Context& context, const DeviceRegion& region) {
  return {download(context, static_cast<const DevicePolygons&>(region)),
          download(context, region.tile)};
}

}  // namespace transect
