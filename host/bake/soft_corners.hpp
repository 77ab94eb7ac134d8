#pragma once

#include "bake/mask.hpp"
#include "polygon/rings.hpp"

namespace transect::sprite {

/// A soft edge rounds its corners. This finds them in a traced, open ring that has no repeated
/// vertex, and moves each out to where its two straight sides meet. Returns whether there was any.
bool sharpen_corners(Array<polygon::Vertex>& ring, const Mask& mask);

/// Whether an outline has such a corner at b, or another that is as sharp between sides as long.
[[nodiscard]] bool is_sharp_corner(polygon::Vertex a, polygon::Vertex b, polygon::Vertex c);

}  // namespace transect::sprite
