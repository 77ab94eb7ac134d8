#pragma once

#include "transect/rules/arithmetic.hpp"

// Where a level crosses a grid edge. Crossings stay strictly inside their edge and strictly in the
// order of their levels, even after rounding to output coordinates. Chords between such points
// cannot meet, which is why lines are simple and disjoint when samples equal a level.
namespace transect::rules {

// A vertex may be 2e-6 cell from the linear interpolation. That is shared out in three.
/// The distance that a crossing keeps from both ends of its edge.
inline constexpr double edge_margin = 0x1p-20;
/// The room for setting apart the crossings of a crowded edge.
inline constexpr double crowding_allowance = 0x1p-21;
/// The error of rounding to output coordinates.
inline constexpr double rounding_allowance = 0x1p-21;

/// How far apart crossings must be, for one set of levels and one geotransform.
struct Spacing {
  /// The fraction of an edge between two crossings that survives rounding.
  double step;
  /// An edge whose ends differ by less than this has its crossings `edge_margin + step` apart.
  double crowded_span;
};

/// The fraction of the way from sample a to sample b, on an edge that is not crowded.
TRANSECT_RULE double crossing_fraction(double a, double b, double level) {
  return clamped((level - a) / (b - a), edge_margin, 1 - edge_margin);
}

TRANSECT_RULE bool has_room(int crossings, double step) {
  return (crossings - 1) * step <= crowding_allowance;
}

/// `crossing_fraction` on any edge, for the crossing that has `before` others on a's side of it,
/// out of `count`. NaN if there is no room for so many.
TRANSECT_RULE double crowded_crossing_fraction(double a, double b, double level, int before,
                                               int count, double step) {
  if (!has_room(count, step)) return undefined<double>;
  const double scale = std::fabs(b - a) <= largest<double> ? 1 : 0.5;
  const double t = (level * scale - a * scale) / (b * scale - a * scale);
  return (edge_margin + before * step) + t * (1 - 2 * edge_margin - (count - 1) * step);
}

}  // namespace transect::rules
