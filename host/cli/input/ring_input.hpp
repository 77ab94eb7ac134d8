#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/feature.hpp"
#include "cli/input/source.hpp"

namespace transect::cli {

/// Polygons of one closed ring each, with their vertices as stored.
struct RingInput {
  Source source;
  std::vector<Point<double>> coords{};
  std::vector<std::int64_t> offsets{0};

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] Geometry operator[](std::size_t i) const {
    return {GeometryKind::polygon, coords, std::span(offsets).subspan(i, 2)};
  }
};

/// Reads a polygon layer, and refuses by number a polygon that is empty, has a hole or has several
/// parts.
[[nodiscard]] RingInput read_single_rings(const std::string& path);

}  // namespace transect::cli
