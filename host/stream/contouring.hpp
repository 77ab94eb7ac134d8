#pragma once

#include <functional>

#include "backend/contour_plan.hpp"
#include "transect/stream.hpp"

// Streaming on a back end that has been chosen. The raster has at least one cell, and the plan at
// least one level.
namespace transect::stream {

void lines(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, const StreamOptions& options,
           const std::function<void(Lines)>& sink);

void bands(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, const StreamOptions& options,
           const std::function<void(Bands)>& sink);

}  // namespace transect::stream
