#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include "cli/input/segment_input.hpp"
#include "cli/output/feature_writer.hpp"
#include "cli/run/messages.hpp"
#include "transect/rules/geometry.hpp"

// How commands on segments place and draw their answers.
namespace transect::cli {

[[nodiscard]] inline std::array<Point<double>, 2> ends_of(const Segment<double>& segment) {
  return {segment.start, segment.end};
}

/// The point at parameter t, which at 0 and 1 is exactly an end.
[[nodiscard]] inline Point<double> point_at(const Segment<double>& segment, double t) {
  return {std::lerp(segment.start.x, segment.end.x, t),
          std::lerp(segment.start.y, segment.end.y, t)};
}

/// The point at parameter t, where the segment meets another. It is kept within the other's box, so
/// it lies exactly on one that is level or upright.
[[nodiscard]] inline Point<double> meeting_point(const Segment<double>& segment, double t,
                                                 const Segment<double>& other) {
  const auto between = [](double value, double a, double b) {
    return std::clamp(value, std::min(a, b), std::max(a, b));
  };
  const Point<double> p = point_at(segment, t);
  return {between(p.x, other.start.x, other.end.x), between(p.y, other.start.y, other.end.y)};
}

inline void include_all(Frame& frame, const SegmentInput& segments) {
  for (std::size_t i = 0; i < segments.size(); ++i) frame.include(segments[i]);
}

inline void sketch_all(FeatureWriter& writer, const SegmentInput& segments, Pen pen) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    writer.sketch({GeometryKind::line, ends_of(segments[i])}, pen);
  }
}

/// Tells the user of invalid rows, which are easy to miss in a long table.
inline void note_invalid_rows(std::size_t count) {
  if (count == 0) return;
  add_notice("rows marked invalid: " + std::to_string(count) +
             "; a coordinate must be 0 or have a magnitude within 2^-200..2^200");
}

}  // namespace transect::cli
