#pragma once

#include "polygon/rings.hpp"

namespace transect::sprite {

/// Adds the outline of a hard-edged shape, given the open ring through the middles of its pixels'
/// sides. Level and upright runs lie on those sides, and end in whole coordinates. With
/// `smooth_diagonals`, consecutive steps of one pixel become a line through the steps' middles.
/// Where two solid pixels share only a corner, the outlines touch.
void add_pixel_runs(polygon::Path ring, bool smooth_diagonals, Array<polygon::Vertex>& out);

}  // namespace transect::sprite
