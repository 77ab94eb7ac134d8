#pragma once

#include "transect/rules/predicates.hpp"

// Exact products of offsets, from which the predicates of degree three and four are built.
namespace transect::rules {

/// a * b + sign * c * d.
TRANSECT_RARE Expansion<16> expanded_products(Unrounded<double> a, Unrounded<double> b, double sign,
                                              Unrounded<double> c, Unrounded<double> d) {
  const double left[] = {a.tail, a.head, sign * c.tail, sign * c.head};
  const double right[] = {b.tail, b.head, d.tail, d.head};
  Expansion<16> sum;
  for (int i = 0; i < 8; ++i) {
    const double factor = left[i / 2];
    const double other = right[i / 4 * 2 + i % 2];
    if (factor != 0 && other != 0) sum.add_product(factor, other);
  }
  return sum;
}

TRANSECT_RULE Expansion<16> expanded_cross(const Offset<double>& u, const Offset<double>& v) {
  return expanded_products(u.x, v.y, -1, u.y, v.x);
}

TRANSECT_RULE Expansion<16> expanded_dot(const Offset<double>& u, const Offset<double>& v) {
  return expanded_products(u.x, v.x, 1, u.y, v.y);
}

}  // namespace transect::rules
