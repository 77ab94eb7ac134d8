#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include "cli/input/segment_input.hpp"
#include "cli/output/destination.hpp"
#include "cli/output/palette.hpp"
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

inline void sketch_all(FeatureWriter& writer, std::span<const Point<double>> points, Pen pen) {
  for (const Point<double>& point : points) writer.sketch({GeometryKind::point, {&point, 1}}, pen);
}

/// Starts an output whose picture has a join's inputs as its background. B may be empty.
[[nodiscard]] inline std::unique_ptr<FeatureWriter> open_over_both(Destination& destination,
                                                                   const Schema& schema,
                                                                   const SegmentInput& a,
                                                                   const SegmentInput& b) {
  Frame frame{.title = a.source.path + (b.source.path.empty() ? "" : " and " + b.source.path)};
  include_all(frame, a);
  include_all(frame, b);
  auto writer = destination.open(schema, frame);
  sketch_all(*writer, a, {palette::first_input, a.are_points ? 4.0 : 1.0});
  sketch_all(*writer, b, {palette::second_input, b.are_points ? 4.0 : 1.0});
  return writer;
}

[[nodiscard]] inline std::vector<Field> distance_fields() {
  return {{"a", FieldType::integer}, {"b", FieldType::integer}, {"distance", FieldType::real}};
}

/// For a command that pairs its inputs row by row.
inline void require_as_many(const SegmentInput& a, const SegmentInput& b,
                            const std::string& command) {
  if (a.size() == b.size()) return;
  throw FileError(b.source.path, "has " + std::to_string(b.size()) + " segments and " +
                                     a.source.path + " has " + std::to_string(a.size()) + ", but " +
                                     command + " pairs them row by row");
}

/// Tells the user of invalid rows, which are easy to miss in a long table.
inline void note_invalid_rows(std::size_t count) {
  if (count == 0) return;
  add_notice("rows marked invalid: " + std::to_string(count) +
             "; a coordinate must be 0 or have a magnitude within 2^-200..2^200");
}

}  // namespace transect::cli
