#pragma once

#include <cmath>
#include <vector>

#include "bench/random.hpp"
#include "transect/polygon_view.hpp"

namespace transect::bench {

/// A closed ring whose radius wanders, so that it is simple.
inline std::vector<Point<double>> blob(Random& random, int vertices, Point<double> centre,
                                       double radius) {
  std::vector<Point<double>> ring;
  double share = 0.8;
  for (int i = 0; i < vertices; ++i) {
    share = std::fmin(1, std::fmax(0.5, share + random.real(-6, 6) / vertices));
    const double angle = 2 * M_PI * i / vertices;
    ring.push_back(
        {centre.x + radius * share * std::cos(angle), centre.y + radius * share * std::sin(angle)});
  }
  ring.push_back(ring[0]);
  return ring;
}

/// A closed ring of so many equal edges, turned so that none follows an axis.
inline std::vector<Point<double>> regular_ring(int edges, Point<double> centre, double radius,
                                               double turn = 0.1) {
  std::vector<Point<double>> ring;
  for (int i = 0; i <= edges; ++i) {
    const double angle = turn + 2 * M_PI * (i % edges) / edges;
    ring.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)});
  }
  return ring;
}

/// Polygon i reaches to a radius of i + 1: a disc, or an annulus that lacks the polygons before it.
inline PolygonBuilder concentric_rings(int count, int edges, bool as_annuli) {
  PolygonBuilder polygons;
  for (int i = 0; i < count; ++i) {
    polygons.add(regular_ring(edges, {0, 0}, i + 1));
    if (as_annuli && i > 0) polygons.add_ring(regular_ring(edges, {0, 0}, i));
  }
  return polygons;
}

}  // namespace transect::bench
