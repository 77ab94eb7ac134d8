#pragma once

#include "polygon/noding.hpp"
#include "runtime/workers.hpp"
#include "transect/booleans.hpp"
#include "transect/decompose.hpp"
#include "transect/measure.hpp"
#include "transect/reshape.hpp"

// The public calls of the same names, once their options have been checked.
namespace transect::polygon {

Buffer<Classes> classify(const Workers& workers, const PolygonView& polygons);
Pieces cut(const Workers& workers, const PolygonView& polygons, const Segment<double>& blade,
           const CutOptions& options);
Pieces inflate(const Workers& workers, const PolygonView& polygons, double distance,
               const InflateOptions& options);
Pieces inflate(const Workers& workers, const Rings& lines, double distance,
               const InflateOptions& options);
/// `body` is a convex ring: open, counter-clockwise and from its lowest corner on.
Pieces minkowski_sum(const Workers& workers, const PolygonView& polygons, Path body);
Pieces convex_hull(const Workers& workers, const PolygonView& polygons);
Triangles triangulate(const Workers& workers, const PolygonView& polygons,
                      const TriangleOptions& options);

/// The row-by-row booleans. `b` has as many polygons as `a`, or one.
Pieces combine(const Workers& workers, const PolygonView& a, const PolygonView& b, Inside rule);
/// For `Inside::both` and `Inside::first_only`.
Pieces combine_with_region(const Workers& workers, const PolygonView& polygons,
                           const IndexedRegion& region, Inside rule);
LinePieces crop(const Workers& workers, const Rings& lines, const IndexedRegion& region);
Pieces dissolve(const Workers& workers, const PolygonView& polygons,
                std::span<const std::int64_t> groups);

struct RowPair {
  std::int64_t a;
  std::int64_t b;
};
/// `pairs` is sorted, and has at least the polygons that overlap.
OverlayPieces overlay(const Workers& workers, const PolygonView& first, const PolygonView& second,
                      std::span<const RowPair> pairs, Overlay how);

}  // namespace transect::polygon
