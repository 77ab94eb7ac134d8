#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cli/input/shape_input.hpp"

namespace transect::cli {

/// Pins for the start of each path, if the input has measures. They run from there, and a closed
/// path could otherwise start elsewhere.
[[nodiscard]] std::vector<std::uint8_t> starts_of_measures(const ShapeInput& input);

/// Replaces the input's paths with simplified ones, whose vertices are a subset of theirs. Each
/// vertex keeps its Z and M.
void keep_vertices(ShapeInput& input, std::span<const Point<double>> coords,
                   std::span<const std::int64_t> offsets);

}  // namespace transect::cli
