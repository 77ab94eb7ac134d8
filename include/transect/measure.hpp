#pragma once

#include <cstdint>
#include <span>

#include "transect/box.hpp"
#include "transect/context.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

// Facts about each polygon of a batch. These calls run on the CPU.
namespace transect {

/// The area of the region that the rings enclose, which is that of its decompositions.
[[nodiscard]] Buffer<double> areas(const Context& context, const PolygonView& polygons,
                                   std::optional<Fill> fill = {});

/// The sum of the rings' signed areas, in rounded arithmetic. It looks for no crossings, and so is
/// far quicker. It is the area of a valid polygon whose shell is counter-clockwise and whose holes
/// are clockwise, as in all results.
[[nodiscard]] Buffer<double> signed_areas(const Context& context, const PolygonView& polygons);

/// The length of each line, or of each polygon's rings once they are closed.
[[nodiscard]] Buffer<double> lengths(const Context& context, const PolygonView& polygons);
[[nodiscard]] Buffer<double> lengths(const Context& context, const LinesView& lines);

/// The centre of mass of each polygon's region. Without an area it is that of the edges, as for a
/// line; without a length, that of the vertices; and without vertices, NaN.
[[nodiscard]] Buffer<Point<double>> centroids(const Context& context, const PolygonView& polygons);
[[nodiscard]] Buffer<Point<double>> centroids(const Context& context, const LinesView& lines);

enum class Winding : std::int8_t { clockwise = -1, none = 0, counter_clockwise = 1 };

/// The exact sign of the first ring's signed area, with y upwards.
[[nodiscard]] Buffer<Winding> windings(const Context& context, const PolygonView& polygons);

/// A polygon without vertices has a box from +infinity to -infinity.
[[nodiscard]] Buffer<Box> bounds(const Context& context, const PolygonView& polygons);

/// Places in `coords`: the first such vertex, or -1 if the polygon has none.
struct ExtremeVertices {
  std::int64_t least_x;
  std::int64_t least_y;
  std::int64_t greatest_x;
  std::int64_t greatest_y;
};

[[nodiscard]] Buffer<ExtremeVertices> extreme_vertices(const Context& context,
                                                       const PolygonView& polygons);

/// 1 if point i is in polygon i or on one of its rings, else 0. A batch of one polygon serves all
/// the points.
[[nodiscard]] Buffer<std::uint8_t> contains(const Context& context, const PolygonView& polygons,
                                            std::span<const Point<double>> points,
                                            std::optional<Fill> fill = {});

/// A polygon is usually of several classes. Repeated and collinear vertices change none of them.
struct Classes {
  bool degenerate;     ///< The even-odd region has no area.
  bool triangle;       ///< Convex, with three corners.
  bool convex;         ///< Simple, one ring, and no reflex corner.
  bool monotone;       ///< Simple, one ring, and met by each horizontal line in one interval.
  bool concave;        ///< Weakly simple, and neither convex nor degenerate.
  bool simple;         ///< Not degenerate, and no ring meets itself or another.
  bool weakly_simple;  ///< Not self-crossing; the rings may touch or double back.
  /// Two edges cross; or rings meet, and wind about some place other than 0 or 1 times when the
  /// first is turned counter-clockwise and the others clockwise.
  bool self_crossing;
  Point<double> crossing;  ///< One place where it does, rounded; otherwise NaN.
};

[[nodiscard]] Buffer<Classes> classify(const Context& context, const PolygonView& polygons);

}  // namespace transect
