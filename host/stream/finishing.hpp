#pragma once

#include "backend/contour_plan.hpp"
#include "stream/shape_batch.hpp"
#include "transect/finish.hpp"

namespace transect::stream {

/// Streams finished contours on a back end that has been chosen. The options have been checked, and
/// the plan gives something.
void finished_contours(const Context& context, Backend backend, const RasterSource& source,
                       const detail::ContourPlan& plan, detail::Shapes shapes,
                       const FinishOptions& finish, const StreamOptions& options,
                       const ShapeSink& sink);

}  // namespace transect::stream
