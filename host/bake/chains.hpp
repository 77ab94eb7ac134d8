#pragma once

#include "bake/mask.hpp"
#include "polygon/piece_list.hpp"

namespace transect::sprite {

/// Outlines as an engine takes them for chains: each ring has four vertices, and no edge as short
/// as `slop`. A hole that is too small for that is closed, and such an island becomes a square.
/// Where solid pixels share only a corner, the rings are drawn apart, so that the polygon is valid.
[[nodiscard]] Pieces as_chains(const Context& context, const Polygons& outlines, const Mask& mask,
                               double slop);

}  // namespace transect::sprite
