#pragma once

#include <cstdint>
#include <span>

#include "cli/input/shape_input.hpp"

namespace transect::cli {

/// Replaces the input's paths with simplified ones, whose vertices are a subset of theirs. Each
/// vertex keeps its Z and M.
void keep_vertices(ShapeInput& input, std::span<const Point<double>> coords,
                   std::span<const std::int64_t> offsets);

}  // namespace transect::cli
