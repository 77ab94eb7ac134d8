#pragma once

#include "support/polygon_slice.hpp"

namespace transect::oracle {

/// The exact sign of the turn a, b, c.
int turn(const Point<double>& a, const Point<double>& b, const Point<double>& c);
/// Whether p is strictly inside the circle through the counter-clockwise a, b, c, exactly.
bool in_circle(const Point<double>& a, const Point<double>& b, const Point<double>& c,
               const Point<double>& p);
/// Exact.
bool within(const Segment<double>& edge, const Point<double>& p, double distance);
/// The exact sign of a ring's signed area.
int area_sign(test::RingSpan ring);

/// In extended precision.
double signed_area(test::RingSpan ring);
/// The sum for all rings.
double signed_area(const PolygonView& polygons);
/// The area that rings enclose, slab by slab between vertices and crossings, in extended precision.
double region_area(const PolygonView& polygon, Fill fill);
/// On horizontal lines spread over a polygon: the greatest length that the pieces cover other than
/// once inside it and never outside, relative to the largest coordinate.
double worst_mismatch(const PolygonView& polygon, Fill fill, const PolygonView& pieces);

}  // namespace transect::oracle
