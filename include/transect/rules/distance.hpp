#pragma once

#include "transect/rules/predicates.hpp"
#include "transect/rules/product_sum.hpp"

// Whether a distance is at most a limit, exactly. Limits and parameters are 0 or within
// 2^-200..2^202, and coordinates are valid.
namespace transect::rules {

/// The exact vector from a point to the place at parameter t of a path, or for a sign of -1 back.
struct Gap {
  Expansion<6> x{};
  Expansion<6> y{};

  TRANSECT_RULE Gap(const Point<double>& from, const Segment<double>& path, double t, double sign) {
    const auto add = [&](Expansion<6>& sum, Unrounded<double> offset, Unrounded<double> step) {
      sum.add(sign * offset.tail);
      sum.add(sign * offset.head);
      sum.add_product(step.tail, sign * t);
      sum.add_product(step.head, sign * t);
    };
    const Offset<double> offset(from, path.start);
    const Offset<double> step(path.start, path.end);
    add(x, offset.x, step.x);
    add(y, offset.y, step.y);
  }
};

/// Sets `sum` to a * gap.x + b * gap.y.
TRANSECT_RARE void combine(Unrounded<double> a, Unrounded<double> b, const Gap& gap,
                           Expansion<48>& sum) {
  sum = {};
  const double factors[] = {a.tail, b.tail, a.head, b.head};
  for (int i = 0; i < 4; ++i) {
    if (factors[i] != 0) sum.add_product(i % 2 == 0 ? gap.x : gap.y, factors[i]);
  }
}

/// For a point and a segment, given the segment's direction and the gaps to its ends.
TRANSECT_RARE bool gaps_within(const Offset<double>& along, const Gap& to_start, const Gap& to_end,
                               double distance) {
  Expansion<48> product;
  combine(along.x, along.y, to_start, product);
  const bool before = product.rounded() >= 0;
  combine(along.x, along.y, to_end, product);
  ProductSum excess;
  if (before || product.rounded() <= 0) {
    const Gap& gap = before ? to_start : to_end;
    excess.add(gap.x, gap.x);
    excess.add(gap.y, gap.y);
    excess.add(distance, -distance);
    return !excess.is_positive();
  }
  combine(along.y, {-along.x.head, -along.x.tail}, to_start, product);
  excess.add(product, product);
  for (int axis = 0; axis < 2; ++axis) {
    const Unrounded<double> step = axis == 0 ? along.x : along.y;
    const Unrounded<double> low = exact_product(step.tail, distance);
    const Unrounded<double> high = exact_product(step.head, distance);
    const double allowed[] = {low.tail, low.head, high.tail, high.head};
    for (int i = 0; i < 16; ++i) excess.add(allowed[i / 4], -allowed[i % 4]);
  }
  return !excess.is_positive();
}

/// Whether a point is within a distance of the part of a segment from a parameter onwards.
TRANSECT_RARE bool within_distance(Segment<double> segment, Point<double> p, double distance,
                                   double start = 0) {
  return gaps_within({segment.start, segment.end}, {p, segment, start, 1},
                     {p, {segment.end, segment.end}, 0, 1}, distance);
}

/// Whether the place at parameter t of a path is within a distance of a segment.
TRANSECT_RARE bool within_distance_at(Segment<double> segment, Segment<double> path, double t,
                                      double distance) {
  return gaps_within({segment.start, segment.end}, {segment.start, path, t, -1},
                     {segment.end, path, t, -1}, distance);
}

/// Whether an end of one is within a distance of the other. The first counts from `start` onwards.
TRANSECT_RULE bool ends_within(const Segment<double>& ab, const Segment<double>& cd,
                               double distance, double start = 0) {
  return within_distance_at(cd, ab, start, distance) || within_distance(cd, ab.end, distance) ||
         within_distance(ab, cd.start, distance, start) ||
         within_distance(ab, cd.end, distance, start);
}

/// Whether a distance that has been computed in T is too near to a limit to tell.
template <class T>
TRANSECT_RULE bool too_close_to_call(T distance, double limit) {
  constexpr double tolerance = sizeof(T) == 4 ? 1e-5 : 1e-12;
  return distance != 0 &&
         !(std::fabs(distance - limit) > 2 * tolerance * distance + smallest_normal<T>);
}

}  // namespace transect::rules
