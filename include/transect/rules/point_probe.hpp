#pragma once

#include "transect/rules/segment_probes.hpp"

namespace transect::rules {

/// Which lanes of a tree may be within a distance of a valid point. An entry is a lower bound on
/// the squared distance, but for a few roundings.
template <class T>
class PointProbe {
 public:
  PointProbe() = default;
  TRANSECT_RULE PointProbe(const Point<T>& point, double distance) : point_(point) {
    shorten(distance);
  }

  [[nodiscard]] TRANSECT_RULE const Point<T>& point() const { return point_; }

  [[nodiscard]] TRANSECT_RULE T end() const { return end_; }
  TRANSECT_RULE T shorten(double distance) {
    const T reach = generous<T>(distance);
    end_ = reach * reach + smallest_normal<T>;
    return end_;
  }

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE Approach<T> approach(const Segment<T>& lane) const {
    // `greater` gives its second argument if that is NaN, so an unused lane fails.
    const auto outside = [](T one, T other) {
      return greater(T{0}, greater(lesser(one, other), -greater(one, other)));
    };
    const T x = outside(lane.start.x - point_.x, lane.end.x - point_.x);
    const T y = outside(lane.start.y - point_.y, lane.end.y - point_.y);
    T square = x * x + y * y;
    if constexpr (Lanes == Kind::walls) square = greater(square_to<false>(lane), square);
    // The walk's own limit has fewer digits, too few to tell walls apart from afar.
    return {square, square <= end_};
  }

  [[nodiscard]] TRANSECT_RULE Approach<T> approach_side(const Segment<T>& line) const {
    const T square = square_to<true>(line);
    return {square, square <= end_};
  }

 private:
  /// From the distances across and beyond the segment, each less its rounding. 0 on overflow.
  template <bool OnlyFromLeft>
  [[nodiscard]] TRANSECT_RULE T square_to(const Segment<T>& segment) const {
    Point<T> along{segment.end.x - segment.start.x, segment.end.y - segment.start.y};
    Point<T> from{segment.start.x - point_.x, segment.start.y - point_.y};
    const T span = std::fabs(along.x) + std::fabs(along.y);
    const T doubt = 8 * roundoff<T> * (span * (span + std::fabs(from.x) + std::fabs(from.y))) +
                    smallest_normal<T>;
    const T length = along.x * along.x + along.y * along.y + smallest_normal<T>;
    const T before = along.x * from.x + along.y * from.y;
    const T left = along.y * from.x - along.x * from.y;
    const T across = greater((OnlyFromLeft ? left : std::fabs(left)) - doubt, T{0});
    const T beyond = OnlyFromLeft ? T{0} : greater(greater(before, -before - length) - doubt, T{0});
    const T scale = 1 / length;
    return greater(across * (across * scale) + beyond * (beyond * scale), T{0});
  }

  Point<T> point_;
  T end_;
};

}  // namespace transect::rules
