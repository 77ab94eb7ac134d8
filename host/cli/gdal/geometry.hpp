#pragma once

#include <ogr_api.h>

#include <cstdint>

#include "cli/feature.hpp"

namespace transect::cli {

enum class Vertices : std::uint8_t {
  copied,
  /// They stay where they are, so the result must not outlive them, nor be changed. Vertices with Z
  /// or M are copied all the same.
  borrowed
};

/// A new geometry, which the caller owns. There is a part, and each has under 2^31 vertices.
[[nodiscard]] OGRGeometryH to_ogr(const Geometry& geometry, Vertices vertices);

}  // namespace transect::cli
