#pragma once

#include "polygon/detours.hpp"
#include "polygon/meetings.hpp"

namespace transect::polygon {

/// Hobby's snap rounding ("Practical segment intersection with finite precision output"), on a grid
/// of 4 ulps of the largest coordinate. A pixel that holds a vertex or a crossing is hot, and every
/// edge is led through the centres of the hot pixels that it meets. The result has no crossings.
Detours snap_round(const PlaneGraph& graph, const Meetings& meetings);

}  // namespace transect::polygon
