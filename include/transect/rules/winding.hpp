#pragma once

#include "transect/rules/predicates.hpp"

// How often a ring winds about a point: its edges that pass the point on the right, counted by
// whether they rise or fall.
namespace transect::rules {

/// The order of every sweep: upwards, and from left to right along a level.
TRANSECT_RULE bool sweeps_before(const Point<double>& p, const Point<double>& q) {
  return (p.y < q.y) | ((p.y == q.y) & (p.x < q.x));
}

/// Whether a winding number is inside by the even-odd rule, or else by the non-zero one.
TRANSECT_RULE bool is_filled(int winding, bool even_odd) {
  return (even_odd ? winding % 2 : winding) != 0;
}

struct Enclosure {
  int winding = 0;  ///< Has no meaning if the point is on the ring.
  bool on_ring = false;

  TRANSECT_RULE void add_edge(const Point<double>& from, const Point<double>& to,
                              const Point<double>& point) {
    on_ring |= to == point;
    const bool rises = sweeps_before(from, point);
    if (rises == sweeps_before(to, point)) return;
    const double side = orientation(from, to, point);
    on_ring |= side == 0;
    if ((side > 0) == rises) winding += rises ? 1 : -1;
  }
};

}  // namespace transect::rules
