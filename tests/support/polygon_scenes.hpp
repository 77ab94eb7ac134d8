#pragma once

#include <algorithm>

#include "support/awkward_rings.hpp"
#include "support/polygon_slice.hpp"

// Many polygons on one lattice, for the queries of a `PolygonIndex`.
namespace transect::test {

/// Puts a lattice's points in the plane.
struct Lattice {
  double pitch = 1;
  double origin = 0;

  Point<double> operator()(double x, double y) const {
    return {origin + x * pitch, origin + y * pitch};
  }
  /// Within a square of so many steps and half a step beyond, on or between the lattice's lines.
  [[nodiscard]] std::vector<Point<double>> points(Random& random, int count, int side) const {
    std::vector<Point<double>> all(count);
    for (Point<double>& p : all) {
      const double x = random.integer(-1, 2 * side + 1) / 2.0;
      p = (*this)(x, random.integer(-1, 2 * side + 1) / 2.0);
    }
    return all;
  }
};

/// Exact; rounded, so that lines nearly meet; two ulps apart; and at both ends of the valid range.
inline constexpr Lattice lattices[] = {
    {1, 0}, {0.1, -0.7}, {0x1p-51, 1}, {0x1p-199, 0}, {0x1p190, 0}};

/// Those of `lattice_polygons`, each moved by up to `spread` steps on each axis.
inline PolygonBuilder scattered_tangles(Random& random, int count, int spread,
                                        Lattice lattice = {}) {
  PolygonBuilder polygons;
  for (int i = 0; i < count; ++i) {
    const int x0 = random.integer(0, spread);
    const int y0 = random.integer(0, spread);
    append(polygons, lattice_polygons(random, 1,
                                      [&](double x, double y) { return lattice(x0 + x, y0 + y); }));
  }
  return polygons;
}

/// A walk of short steps within a square, which often meets and retraces itself.
inline Ring lattice_walk(Random& random, int steps, int side, Lattice lattice = {}) {
  Ring walk(steps);
  int x = random.integer(0, side);
  int y = random.integer(0, side);
  for (Point<double>& p : walk) {
    p = lattice(x, y);
    x = std::clamp(x + random.integer(-2, 2), 0, side);
    y = std::clamp(y + random.integer(-2, 2), 0, side);
  }
  return walk;
}

}  // namespace transect::test
