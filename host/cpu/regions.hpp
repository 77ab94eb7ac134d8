#pragma once

#include "runtime/workers.hpp"
#include "transect/regions.hpp"
#include "transect/rules/pixel_corner.hpp"

namespace transect::cpu {

/// The polygons of each image of a stack.
[[nodiscard]] StackRegions regions(const Workers& workers, const rules::AnyLabelGrid& stack,
                                   const rules::CornerPlacement& placement);

}  // namespace transect::cpu
