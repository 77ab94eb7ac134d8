#pragma once

#include "transect/rules/distance.hpp"
#include "transect/rules/pair_distance.hpp"
#include "transect/rules/point_probe.hpp"
#include "transect/rules/walk.hpp"

// From a valid point to a wall, and to the nearest of a tree's. Both precisions work in float64.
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

/// Among the walls that are within a limit, the one of least computed distance, and then of lowest
/// number.
template <class T, int Width>
TRANSECT_RULE NearestWall<T> nearest_wall(const Tree<T, Width>& tree, const Point<T>& point,
                                          double limit) {
  constexpr T none = undefined<T>;
  NearestWall<T> best{none, none, {none, none}, -1, {}};
  double t = 0;
  query(tree, PointProbe<T>(point, limit), [&](std::uint32_t item, auto& walk) {
    const auto number = static_cast<std::int32_t>(tree.duplicates.member(item, 0));
    const Segment<double> wall = widened(tree.items[number]);
    const Foot foot = foot_on(wall, widened(point));
    const double bounded = lesser(foot.distance, limit);
    const T distance = bounded == 0 ? T{0} : positive_distance<T>(bounded);
    if (distance > best.distance || (distance == best.distance && number >= best.wall)) return true;
    if (!is_within(wall, widened(point), foot.distance, limit)) return true;
    best.distance = distance;
    best.wall = number;
    t = foot.t;
    walk.shorten(distance);
    return true;
  });
  if (best.wall < 0) return best;
  const auto [from, to] = widened(tree.items[best.wall]);
  const auto at = [t](double first, double last) {
    return static_cast<T>(t < 0.5 ? first + t * (last - first) : last - (1 - t) * (last - first));
  };
  return {best.distance, static_cast<T>(t), {at(from.x, to.x), at(from.y, to.y)}, best.wall, {}};
}

}  // namespace transect::rules
