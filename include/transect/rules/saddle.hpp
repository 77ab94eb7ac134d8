#pragma once

#include "transect/rules/arithmetic.hpp"

namespace transect::rules {

TRANSECT_RARE bool mean_reaches_exactly(double a, double b, double c, double d, double level) {
  // Sixteenths cannot overflow. They drop only subnormal bits, which matter only to a tiny sum.
  const double terms[] = {a, b, c, d, -level, -level, -level, -level};
  Expansion<16> sum;
  for (const double term : terms) sum.add(term / 16);
  if (std::fabs(sum.rounded()) < 1) {
    sum.scale(16);
    for (const double term : terms) sum.add(term - term / 16 * 16);
  }
  return sum.rounded() >= 0;
}

/// Whether the mean of four finite samples is >= a level, exactly.
template <class Sample>
TRANSECT_RULE bool mean_reaches(double a, double b, double c, double d, double level) {
  const double excess = ((a + b) + (c + d)) - 4 * level;
  // Integer samples add up exactly. Other sums have two roundings on the way from any term.
  if constexpr (std::is_integral_v<Sample>) return excess >= 0;
  const double size = (std::fabs(a) + std::fabs(b)) + (std::fabs(c) + std::fabs(d));
  if (std::fabs(excess) > 4 * roundoff<double> * size &&
      size + 4 * std::fabs(level) <= largest<double>) {
    return excess > 0;
  }
  return mean_reaches_exactly(a, b, c, d, level);
}

}  // namespace transect::rules
