#pragma once

#include "bake/slivers.hpp"

namespace transect::sprite {

/// Divides a polygon of closed rings into rectangles, by level cuts. Gives nothing unless all its
/// edges are level or upright.
[[nodiscard]] std::vector<Piece> rectangles_of(const polygon::Rings& rings);

}  // namespace transect::sprite
