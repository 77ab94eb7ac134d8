#pragma once

#include "transect/rules/expanded.hpp"

namespace transect::rules {

TRANSECT_RARE bool in_circle_exactly(Point<double> a, Point<double> b, Point<double> c,
                                     Point<double> p) {
  // The usual tie is a rectangle of a grid, of which ab is a diagonal.
  const Point<double> corner{a.x, b.y};
  const Point<double> opposite{b.x, a.y};
  if ((c == corner && p == opposite) || (c == opposite && p == corner)) return false;

  const Offset<double> to[] = {{p, a}, {p, b}, {p, c}};
  Expansion<3 * 2 * 16 * 16> sum;
  for (int i = 0; i < 3; ++i) {
    sum.add_product(expanded_dot(to[i], to[i]), expanded_cross(to[(i + 1) % 3], to[(i + 2) % 3]));
  }
  return sum.rounded() > 0;
}

/// Whether p is strictly inside the circle through the counter-clockwise a, b, c. All are valid.
TRANSECT_RULE bool in_circle(const Point<double>& a, const Point<double>& b, const Point<double>& c,
                             const Point<double>& p) {
  double value = 0;
  double size = 0;
  const auto add = [&](const Point<double>& u, const Point<double>& v, const Point<double>& w) {
    const double lift = (u.x - p.x) * (u.x - p.x) + (u.y - p.y) * (u.y - p.y);
    const Rough<double> area = quick_cross(p, v, p, w);
    value += lift * area.value;
    size += lift * greater(std::fabs(area.value), std::fabs(area.sum));
  };
  add(a, b, c);
  add(b, c, a);
  add(c, a, b);
  // Shewchuk bounds the error by just over 10u times the sum of the terms' magnitudes.
  return std::fabs(value) > 12 * roundoff<double> * size ? value > 0
                                                         : in_circle_exactly(a, b, c, p);
}

}  // namespace transect::rules
