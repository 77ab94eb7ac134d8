#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "transect/isolines.hpp"

namespace transect::test {

inline double total_length(const Lines& lines) {
  double length = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::int64_t i = lines.offsets[line] + 1; i < lines.offsets[line + 1]; ++i) {
      length += std::hypot(lines.coords[i].x - lines.coords[i - 1].x,
                           lines.coords[i].y - lines.coords[i - 1].y);
    }
  }
  return length;
}

}  // namespace transect::test
