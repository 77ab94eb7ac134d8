#pragma once

#include "transect/rules/foot.hpp"
#include "transect/rules/pair_distance.hpp"
#include "transect/rules/point_probe.hpp"
#include "transect/rules/walk.hpp"

namespace transect::rules {

/// A visitor that finds, among the walls that are within a limit of a point, the one of least
/// computed distance, and then of lowest number.
template <class T, int Width>
class Nearest {
 public:
  /// Valid points, and the order to take them in.
  struct Batch {
    const Point<T>* points;
    const std::uint32_t* order;
    std::size_t size;
    double limit;
    NearestWall<T>* out;

    TRANSECT_RULE Point<T> operator[](std::size_t i) const { return points[order[i]]; }
  };

  [[nodiscard]] TRANSECT_RULE Walk<PointProbe<T>, Width>& walk() { return walk_; }

  TRANSECT_RULE void begin(const Batch& batch, std::size_t /*i*/, const Point<T>& point,
                           TraversalStack<Width>& stack) {
    walk_.begin({point, batch.limit}, stack);
    distance_ = undefined<T>;
    wall_ = -1;
    t_ = 0;
  }

  TRANSECT_RULE bool visit(const Batch& batch, const Tree<T, Width>& tree, std::uint32_t item) {
    const auto number = static_cast<std::int32_t>(tree.duplicates.member(item, 0));
    const Segment<double> wall = widened(tree.items[number]);
    const Point<double> point = widened(walk_.probe().point());
    const Foot foot = foot_on(wall, point);
    const double bounded = lesser(foot.distance, batch.limit);
    const T distance = bounded == 0 ? T{0} : positive_distance<T>(bounded);
    const bool loses = (distance > distance_) | ((distance == distance_) & (number >= wall_));
    if (loses || !is_within(wall, point, foot.distance, batch.limit)) return true;
    t_ = foot.t;
    distance_ = distance;
    wall_ = number;
    walk_.shorten(distance);
    return true;
  }

  TRANSECT_RULE void finish(const Batch& batch, const Segment<T>* walls, std::size_t i) const {
    constexpr T none = undefined<T>;
    NearestWall<T> found{none, none, {none, none}, -1, {}};
    if (wall_ >= 0) {
      const Segment<double> wall = widened(walls[wall_]);
      found = {distance_,
               static_cast<T>(t_),
               {between(wall.start.x, wall.end.x), between(wall.start.y, wall.end.y)},
               wall_,
               {}};
    }
    batch.out[batch.order[i]] = found;
  }

 private:
  /// Exact at both ends.
  [[nodiscard]] TRANSECT_RULE T between(double first, double last) const {
    return static_cast<T>(t_ < 1 ? first + t_ * (last - first) : last);
  }

  Walk<PointProbe<T>, Width> walk_;
  double t_;
  T distance_;
  std::int32_t wall_;
};

}  // namespace transect::rules
