#pragma once

#include "cli/input/shape_input.hpp"
#include "transect/measure.hpp"

// The library's facts about one polygon, extended to features of several.
namespace transect::cli {

/// The winding that all of a feature's shells share, if they do.
[[nodiscard]] Buffer<Winding> feature_windings(const Context& context, const ShapeInput& input);

/// A feature is self-crossing if a part is, or if two parts cross or overlap. Parts may touch.
[[nodiscard]] Buffer<Classes> feature_classes(const Context& context, const ShapeInput& input);

}  // namespace transect::cli
