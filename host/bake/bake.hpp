#pragma once

#include "transect/bake.hpp"

namespace transect::sprite {

/// `bake`, once its arguments have been checked.
Baked bake_images(const Context& context, std::span<const Image> images,
                  const BakeOptions& options);

}  // namespace transect::sprite
