#pragma once

#include "transect/bake.hpp"
#include "transect/trace.hpp"

namespace transect::sprite {

/// In pixels, and not simplified.
struct Islands {
  Region kept;  ///< One tile, so that simplification keeps the sides along the image's edge.
  double dropped_area;
};

/// The image is checked and not empty.
[[nodiscard]] Islands trace_islands(const Context& context, const Image& image,
                                    const BakeOptions& options);

}  // namespace transect::sprite
