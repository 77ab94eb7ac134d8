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

}  // namespace transect::bench
