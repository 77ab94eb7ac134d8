#pragma once

#include "transect/rules/crossing_point.hpp"

// A filter before `crossing_point`, for valid segments that cross.
namespace transect::rules {

/// u x v within 64u^2 size: the lower terms add up to at most 4u size, and have under 12 roundings.
struct DoubledCross {
  Unrounded<double> value;
  double size;

  TRANSECT_RULE DoubledCross(const Offset<double>& u, const Offset<double>& v) {
    const Unrounded<double> left = exact_product(u.x.head, v.y.head);
    const Unrounded<double> right = exact_product(u.y.head, v.x.head);
    const Unrounded<double> heads = exact_sum(left.head, -right.head);
    const double tails =
        (u.x.head * v.y.tail + u.x.tail * v.y.head) - (u.y.head * v.x.tail + u.y.tail * v.x.head);
    value = exact_sum(heads.head, heads.tail + (left.tail - right.tail) + tails);
    size = std::fabs(left.head) + std::fabs(right.head);
  }
};

/// Fails if a coordinate is too near to a float64, or to the middle of two.
TRANSECT_RULE bool estimate_crossing(const Segment<double>& ab, const Segment<double>& cd,
                                     CrossingPoint& point) {
  constexpr double u = roundoff<double>;
  const Offset<double> along(ab.start, ab.end);
  const Offset<double> other(cd.start, cd.end);
  const DoubledCross turn(along, other);
  const DoubledCross reach(Offset<double>(ab.start, cd.start), other);
  const auto [divisor, divisor_tail] = turn.value;
  if (std::fabs(divisor) <= u * turn.size) return false;
  const double t = reach.value.head / divisor;
  const double t_tail =
      (std::fma(-t, divisor, reach.value.head) + reach.value.tail - t * divisor_tail) / divisor;
  // The parameter is within 96u^2 times this, which is at least |t|.
  const double condition = (reach.size + std::fabs(t) * turn.size) / std::fabs(divisor);

  const auto solve = [&](double Point<double>::* axis, const Unrounded<double>& step, double& value,
                         int& excess) {
    for (const Segment<double>& edge : {ab, cd}) {
      if (edge.start.*axis != edge.end.*axis) continue;
      value = flushed(edge.start.*axis);
      return true;
    }
    const Unrounded<double> moved = exact_product(step.head, t);
    const Unrounded<double> heads = exact_sum(ab.start.*axis, moved.head);
    const auto [head, tail] =
        exact_sum(heads.head, heads.tail + (moved.tail + step.head * t_tail + step.tail * t));
    const double doubt = 256 * u * u * (std::fabs(step.head) * condition + std::fabs(heads.head));
    value = head;
    excess = tail > 0 ? 1 : -1;
    // The margin leaves near ties to the exact rule, whose rounding of them is its own.
    const double farthest = tail * (1 + 0x1p-20) + std::copysign(doubt, tail);
    return std::fabs(tail) > doubt && head + farthest == head && std::fabs(head) >= 0x1p-199;
  };
  return solve(&Point<double>::x, along.x, point.rounded.x, point.excess.x) &&
         solve(&Point<double>::y, along.y, point.rounded.y, point.excess.y);
}

/// The same as `crossing_point`, and nearly always far sooner.
TRANSECT_RULE CrossingPoint crossing_of(const Segment<double>& ab, const Segment<double>& cd) {
  CrossingPoint point{};
  return estimate_crossing(ab, cd, point) ? point : crossing_point(ab, cd);
}

}  // namespace transect::rules
