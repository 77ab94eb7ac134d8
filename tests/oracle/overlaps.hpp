#pragma once

#include "support/polygon_slice.hpp"

// Lines and polygons as closed sets of points, in rational arithmetic. A polygon holds its rings.
namespace transect::oracle {

/// The view has one polygon, here and below.
bool holds(const PolygonView& polygon, const Point<double>& point);
bool overlap(const PolygonView& polygon, test::RingSpan line);
bool overlap(const PolygonView& polygon, const PolygonView& other);

/// Whether a segment has a point in the interior of the union of any number of polygons. Their
/// coordinates are within a few powers of two of one another, or 0.
bool enters_union(const PolygonView& polygons, const Segment<double>& segment);

}  // namespace transect::oracle
