#pragma once

#include "transect/rules/pair.hpp"

// The distance between two segments. Unless they meet, it is that from one's end to the other.
// Both precisions work in float64.
namespace transect::rules {

/// For segments that do not meet, given twice the area between each end and the other segment.
TRANSECT_RULE double distance_apart(const Segment<double>& ab, const Segment<double>& cd,
                                    const Sides<double>& area) {
  const auto dot = [](Point<double> p, Point<double> q, Point<double> r, Point<double> s) {
    return (q.x - p.x) * (s.x - r.x) + (q.y - p.y) * (s.y - r.y);
  };
  const auto square = [&](Point<double> p, Point<double> q) { return dot(p, q, p, q); };
  // Where rounding misjudges this, the foot is so near an end that either distance will do.
  const auto if_beside = [&](const Segment<double>& s, Point<double> p, double side) {
    const bool is_beside =
        (dot(s.start, s.end, s.start, p) > 0) & (dot(s.start, s.end, s.end, p) < 0);
    return is_beside ? std::fabs(side) : endless<double>;
  };
  const double to_cd = lesser(if_beside(cd, ab.start, area.a), if_beside(cd, ab.end, area.b)) /
                       std::sqrt(square(cd.start, cd.end));
  const double to_ab = lesser(if_beside(ab, cd.start, area.c), if_beside(ab, cd.end, area.d)) /
                       std::sqrt(square(ab.start, ab.end));
  const double ends = lesser(lesser(square(ab.start, cd.start), square(ab.start, cd.end)),
                             lesser(square(ab.end, cd.start), square(ab.end, cd.end)));
  return lesser(lesser(to_ab, to_cd), std::sqrt(ends));
}

/// In T, and still not 0.
template <class T>
TRANSECT_RULE T positive_distance(double distance) {
  return static_cast<T>(greater(distance, sizeof(T) == 4 ? 0x1p-149 : 0.0));
}

/// Branch-free. `undecided` if an area has lost too many digits, or the input is invalid.
template <class T>
TRANSECT_RULE T try_distance(const Segment<T>& first, const Segment<T>& second) {
  Segment<double> ab = widened(first);
  Segment<double> cd = widened(second);
  bool accurate = valid(first) & valid(second);
  const auto area_of = [&](const Segment<double>& s, Point<double> p) {
    const double left = (s.end.x - s.start.x) * (p.y - s.start.y);
    const double right = (s.end.y - s.start.y) * (p.x - s.start.x);
    // The error is under 4u of the products, so under half of the 1e-12 or 1e-5 that is allowed.
    constexpr double least_share = sizeof(T) == 8 ? 0x1p-10 : 0x1p-32;
    accurate &= std::fabs(left - right) > least_share * (std::fabs(left) + std::fabs(right));
    return left - right;
  };
  Sides<double> area{area_of(cd, ab.start), area_of(cd, ab.end), area_of(ab, cd.start),
                     area_of(ab, cd.end), true};
  const T apart = positive_distance<T>(distance_apart(ab, cd, area));
  return accurate ? (straddle_each_other(area) ? T{0} : apart) : T{undecided};
}

template <class T>
TRANSECT_RARE T distance_exactly(Segment<T> first, Segment<T> second) {
  const Relation relation = classify(first, second);
  if (relation != Relation::disjoint) return relation == Relation::invalid ? undefined<T> : T{0};
  return positive_distance<T>(
      distance_apart(widened(first), widened(second), sides<Effort::exact>(first, second)));
}

}  // namespace transect::rules
