#pragma once

#include "transect/rules/expanded.hpp"

namespace transect::rules {

/// Zero in place of a number that is too small to be a valid coordinate.
TRANSECT_RULE double flushed(double coordinate) {
  return std::fabs(coordinate) < 0x1p-200 ? 0 : coordinate;
}

/// Where two segments cross. No valid coordinate lies between the rounded one and the true one, so
/// the record orders the true point exactly among valid points.
struct CrossingPoint {
  Point<double> rounded;
  Point<int> excess;  ///< The sign of true minus rounded.
};

/// For valid segments that are not parallel.
TRANSECT_RARE CrossingPoint crossing_point(Segment<double> ab, Segment<double> cd) {
  const Offset<double> along(ab.start, ab.end);
  const Offset<double> other(cd.start, cd.end);
  const Expansion<16> turn = expanded_cross(along, other);
  const Expansion<16> reach = expanded_cross(Offset<double>(ab.start, cd.start), other);
  const double divisor = turn.rounded();

  const auto solve = [&](double start, const Unrounded<double>& step, double& value, int& excess) {
    // The true coordinate times `turn`, less the value so far times `turn`.
    Expansion<6 * 2 * 16> rest;
    rest.add_product(turn, start);
    rest.add_product(reach, step.tail);
    rest.add_product(reach, step.head);
    const double guess = flushed(rest.rounded() / divisor);
    rest.add_product(turn, -guess);
    value = flushed(guess + rest.rounded() / divisor);
    if (value != guess) {
      rest.add_product(turn, guess);
      rest.add_product(turn, -value);
    }
    const double left_over = divisor > 0 ? rest.rounded() : -rest.rounded();
    excess = (left_over > 0) - (left_over < 0);
  };
  CrossingPoint point{};
  solve(ab.start.x, along.x, point.rounded.x, point.excess.x);
  solve(ab.start.y, along.y, point.rounded.y, point.excess.y);
  return point;
}

}  // namespace transect::rules
