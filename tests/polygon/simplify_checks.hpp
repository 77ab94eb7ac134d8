#pragma once

#include <gtest/gtest.h>

#include "support/polygon_slice.hpp"

namespace transect::test {

/// Whether each closed ring of `after` is a subset of its ring in `before`, in order, and has the
/// others within the tolerance of the edges that replace them.
testing::AssertionResult is_within_tolerance(const PolygonView& before, const PolygonView& after,
                                             double tolerance);

/// Whether the closed rings of both batches make the same number of faces, by GEOS, and each
/// polygon that was valid still is.
testing::AssertionResult has_same_topology(const PolygonView& before, const PolygonView& after);

/// Whether each of the points is within the distance of a path.
bool stays_near(RingSpan points, RingSpan path, double distance);

/// The length of the edges that no other ring has the other way round.
double outline_length(const PolygonView& polygons);

/// Whether each polygon is valid, by GEOS, and all together have this area and outline length. A
/// gap or an overlap would add to the outline.
testing::AssertionResult is_sealed(const PolygonView& polygons, double area, double outline);

}  // namespace transect::test
