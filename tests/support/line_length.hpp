#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "transect/isolines.hpp"

namespace transect::test {

inline double total_length(const Buffer<Point<double>>& coords,
                           const Buffer<std::int64_t>& offsets) {
  double length = 0;
  for (std::size_t line = 0; line + 1 < offsets.size(); ++line) {
    for (std::int64_t i = offsets[line] + 1; i < offsets[line + 1]; ++i) {
      length += std::hypot(coords[i].x - coords[i - 1].x, coords[i].y - coords[i - 1].y);
    }
  }
  return length;
}

inline double total_length(const Lines& lines) { return total_length(lines.coords, lines.offsets); }

}  // namespace transect::test
