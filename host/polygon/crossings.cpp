#include "polygon/crossings.hpp"

#include <cmath>

#include "polygon/widest.hpp"

namespace transect::polygon {
namespace {

using rules::exact_product;
using rules::exact_sum;
using rules::Offset;
using Doubled = rules::Unrounded<double>;

/// u x v within 64u^2 size: the lower terms add up to at most 4u size, and have under 12 roundings.
struct DoubledCross {
  Doubled value;
  double size;

  DoubledCross(const Offset<double>& u, const Offset<double>& v) {
    const Doubled left = exact_product(u.x.head, v.y.head);
    const Doubled right = exact_product(u.y.head, v.x.head);
    const Doubled heads = exact_sum(left.head, -right.head);
    const double tails =
        (u.x.head * v.y.tail + u.x.tail * v.y.head) - (u.y.head * v.x.tail + u.y.tail * v.x.head);
    value = exact_sum(heads.head, heads.tail + (left.tail - right.tail) + tails);
    size = std::fabs(left.head) + std::fabs(right.head);
  }
};

/// Fails if a coordinate is too near to a float64, or to the middle of two.
bool estimate_crossing(const Segment<double>& ab, const Segment<double>& cd,
                       rules::CrossingPoint& point) {
  constexpr double u = rules::roundoff<double>;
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

  const auto solve = [&](double Vertex::* axis, const Doubled& step, double& value, int& excess) {
    for (const Segment<double>& edge : {ab, cd}) {
      if (edge.start.*axis != edge.end.*axis) continue;
      value = rules::flushed(edge.start.*axis);
      return true;
    }
    const Doubled moved = exact_product(step.head, t);
    const Doubled heads = exact_sum(ab.start.*axis, moved.head);
    const auto [head, tail] =
        exact_sum(heads.head, heads.tail + (moved.tail + step.head * t_tail + step.tail * t));
    const double doubt = 256 * u * u * (std::fabs(step.head) * condition + std::fabs(heads.head));
    value = head;
    excess = tail > 0 ? 1 : -1;
    // The margin leaves near ties to the exact rule, whose rounding of them is its own.
    const double farthest = tail * (1 + 0x1p-20) + std::copysign(doubt, tail);
    return std::fabs(tail) > doubt && head + farthest == head && std::fabs(head) >= 0x1p-199;
  };
  return solve(&Vertex::x, along.x, point.rounded.x, point.excess.x) &&
         solve(&Vertex::y, along.y, point.rounded.y, point.excess.y);
}

}  // namespace

rules::CrossingPoint crossing_of(const Segment<double>& ab, const Segment<double>& cd) {
  rules::CrossingPoint point{};
  bool known = false;
  with_widest_instructions([&] { known = estimate_crossing(ab, cd, point); });
  return known ? point : rules::crossing_point(ab, cd);
}

}  // namespace transect::polygon
