#pragma once

#include "backend/contour_plan.hpp"
#include "stream/shape_batch.hpp"
#include "stream/specks.hpp"
#include "transect/stream.hpp"

namespace transect::stream {

/// Contours a source tile by tile on the CPU, without the specks. Each tile's polygons are closed
/// along its seams, where neighbours have the same vertices. The options have a `progress`.
void contour_tiles(const Workers& workers, const RasterSource& source,
                   const detail::ContourPlan& plan, detail::Shapes shapes, const Tiling& tiling,
                   const Specks& specks, const StreamOptions& options, const ShapeSink& sink);

}  // namespace transect::stream
