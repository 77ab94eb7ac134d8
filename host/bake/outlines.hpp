#pragma once

#include "bake/mask.hpp"
#include "transect/bake.hpp"

namespace transect::sprite {

/// In pixels, and not simplified. The rings are closed.
struct Islands {
  Pieces kept;
  double dropped_area;
  bool is_hard;  ///< Whether the image has only hard edges. Rings may then touch at saddles.
};

/// The image is checked and not empty.
[[nodiscard]] Islands trace_islands(const Context& context, const Image& image, const Mask& mask,
                                    const BakeOptions& options);

}  // namespace transect::sprite
