#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include "cli/run/messages.hpp"
#include "transect/rules/geometry.hpp"

// What the commands that give a row for each segment have in common.
namespace transect::cli {

[[nodiscard]] inline std::array<Point<double>, 2> ends_of(const Segment<double>& segment) {
  return {segment.start, segment.end};
}

/// The point at parameter t, which at 0 and 1 is exactly an end.
[[nodiscard]] inline Point<double> point_at(const Segment<double>& segment, double t) {
  return {std::lerp(segment.start.x, segment.end.x, t),
          std::lerp(segment.start.y, segment.end.y, t)};
}

/// Tells the user of invalid rows, which are easy to miss in a long table.
inline void note_invalid_rows(std::size_t count) {
  if (count == 0) return;
  add_notice("rows marked invalid: " + std::to_string(count) +
             "; a coordinate must be 0 or have a magnitude within 2^-200..2^200");
}

}  // namespace transect::cli
