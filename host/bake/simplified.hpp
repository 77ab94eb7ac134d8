#pragma once

#include "bake/outlines.hpp"

namespace transect::sprite {

/// The islands with fewer vertices. Sharp corners, a hard image's runs and the sides along the
/// image's edge stay, and so does most of every thin part.
[[nodiscard]] Polygons simplified(const Context& context, const Islands& islands,
                                  const Image& image, const Mask& mask, double tolerance);

}  // namespace transect::sprite
