#pragma once

#include "polygon/wall_mesh.hpp"
#include "runtime/workers.hpp"

namespace transect::polygon {

/// `Walls::visible_from`, once its arguments have been checked.
Pieces visible_regions(const Workers& workers, WallSpan walls, Path points, const Box& bounds);

}  // namespace transect::polygon
