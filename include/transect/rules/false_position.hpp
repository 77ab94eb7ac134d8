#pragma once

#include "transect/rules/crossing.hpp"

namespace transect::rules {

/// An iso function is contoured as a raster with the one level 0, and its region is the band below.
/// So zero is outside the region, and NaN is put there too.
TRANSECT_RULE std::int32_t iso_rank(double value) { return value < 0 ? 0 : 1; }

/// The part of an edge, as fractions of it, in which an iso function changes side.
struct Bracket {
  double low;
  double high;
  double at_low;
  double at_high;

  /// Where the chord is zero; the middle if an end is NaN or infinite.
  [[nodiscard]] TRANSECT_RULE double guess() const {
    const double scale = std::fabs(at_low - at_high) <= largest<double> ? 1 : 0.5;
    const double span = at_low * scale - at_high * scale;
    const bool usable = (std::fabs(span) <= largest<double>)&(span != 0);
    return low + (usable ? at_low * scale / span : 0.5) * (high - low);
  }

  /// One step of false position, given the function's value at `guess()`.
  TRANSECT_RULE void narrow(double value) {
    const double middle = guess();
    const bool replaces_low = iso_rank(value) == iso_rank(at_low);
    *this = {replaces_low ? middle : low, replaces_low ? high : middle,
             replaces_low ? value : at_low, replaces_low ? at_high : value};
  }

  [[nodiscard]] TRANSECT_RULE double crossing() const {
    return clamped(guess(), edge_margin, 1 - edge_margin);
  }
};

/// Exact at both ends, and exactly on an edge that lies along an axis.
TRANSECT_RULE Point<double> point_along(const Segment<double>& edge, double fraction) {
  const double x = edge.start.x + fraction * (edge.end.x - edge.start.x);
  const double y = edge.start.y + fraction * (edge.end.y - edge.start.y);
  return {fraction < 1 ? x : edge.end.x, fraction < 1 ? y : edge.end.y};
}

}  // namespace transect::rules
