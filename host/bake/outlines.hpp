#pragma once

#include "transect/bake.hpp"

namespace transect::sprite {

/// The islands of a checked image that is not empty, in pixels and not simplified.
[[nodiscard]] Polygons trace_islands(const Context& context, const Image& image, Channel channel,
                                     int threshold);

}  // namespace transect::sprite
