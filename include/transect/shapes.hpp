#pragma once

#include <vector>

#include "transect/box.hpp"
#include "transect/context.hpp"
#include "transect/polygon_view.hpp"

// Rings to give to a `PolygonBuilder`, and moving whole batches.
namespace transect {

struct RegularPolygon {
  Point<double> radius;
  int edges;         ///< At least 3.
  double angle = 0;  ///< Of the first vertex, in radians from the x axis.
  Point<double> centre{0, 0};
};

/// An open ring on an ellipse, counter-clockwise for positive radii. Refuses NaN and infinity.
[[nodiscard]] std::vector<Point<double>> regular_polygon(const RegularPolygon& shape);

/// An open ring that starts at (x0, y0) and goes on to (x1, y0). Refuses NaN and infinity.
[[nodiscard]] std::vector<Point<double>> rectangle(const Box& box);

/// Takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0).
struct Affine {
  double xx = 1;
  double xy = 0;
  double x0 = 0;
  double yx = 0;
  double yy = 1;
  double y0 = 0;
};

/// Moves every vertex, keeping their order: a reflection reverses windings. Results under 2^-200
/// become 0, and those over 2^200 are refused.
[[nodiscard]] Polygons transformed(const Context& context, const PolygonView& polygons,
                                   const Affine& map);

}  // namespace transect
