#pragma once

#include "transect/rules/distance.hpp"

// From a valid point to a wall. Both precisions work in float64.
namespace transect::rules {

/// (q - p) x (s - r), with the exact sign and within 2^-41.
TRANSECT_RULE double accurate_cross(const Point<double>& p, const Point<double>& q,
                                    const Point<double>& r, const Point<double>& s) {
  const Rough<double> quick = quick_cross(p, q, r, s);
  return std::fabs(quick.value) >= 0x1p-10 * std::fabs(quick.sum) ? quick.value
                                                                  : exact_cross(p, q, r, s);
}

/// (q - p) . (r - p), likewise.
TRANSECT_RULE double accurate_dot(const Point<double>& p, const Point<double>& q,
                                  const Point<double>& r) {
  return accurate_cross(p, q, {-p.y, p.x}, {-r.y, r.x});
}

/// The point of a segment that is nearest to another.
struct Foot {
  double distance;
  double t;
};

/// Walls that share their nearest corner get the same distance, and so does a wall in reverse.
TRANSECT_RULE Foot foot_on(const Segment<double>& wall, const Point<double>& p) {
  const auto length = [](const Point<double>& from, const Point<double>& to) {
    return std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
  };
  const double from_start = accurate_dot(wall.start, wall.end, p);
  if (from_start <= 0) return {length(wall.start, p), 0};
  const double from_end = accurate_dot(wall.end, wall.start, p);
  if (from_end <= 0) return {length(wall.end, p), 1};
  const bool forwards =
      wall.start.x != wall.end.x ? wall.start.x < wall.end.x : wall.start.y < wall.end.y;
  const double area = accurate_cross(wall.start, wall.end, forwards ? wall.start : wall.end, p);
  return {std::fabs(area) / length(wall.start, wall.end), from_start / (from_start + from_end)};
}

/// Exactly, given the distance of its foot.
TRANSECT_RULE bool is_within(const Segment<double>& wall, const Point<double>& p, double distance,
                             double limit) {
  return too_close_to_call(distance, limit) ? within_distance(wall, p, limit) : distance <= limit;
}

}  // namespace transect::rules
