#pragma once

#include "runtime/array.hpp"
#include "runtime/workers.hpp"
#include "transect/rules/pixel_corner.hpp"

namespace transect::cpu {

/// The corners of a single image that are vertices, row by row. It has at least one pixel.
[[nodiscard]] Array<rules::PixelCorner> find_vertices(const Workers& workers,
                                                      const rules::AnyLabelGrid& image);

}  // namespace transect::cpu
