#pragma once

#include <cmath>
#include <cstdlib>
#include <vector>

#include "bench/blob.hpp"
#include "support/random.hpp"
#include "transect/polygon_view.hpp"

// Polygons that are hard on robustness or on running time.
namespace transect::test {

using Ring = std::vector<Point<double>>;

/// A number of random cases, times the environment variable TRANSECT_TEST_SCALE.
inline int scaled_count(int count) {
  const char* const scale = std::getenv("TRANSECT_TEST_SCALE");
  return scale != nullptr ? count * std::atoi(scale) : count;
}

/// One to three rings on a small lattice, full of repeats, overlaps and crossings. Each lattice
/// point goes through `place`.
template <class Place>
PolygonBuilder lattice_polygons(Random& random, int count, const Place& place) {
  PolygonBuilder polygons;
  for (int i = 0; i < count; ++i) {
    const int size = random.integer(2, 7);
    for (int r = 0, rings = random.integer(1, 3); r < rings; ++r) {
      Ring ring(random.integer(1, random.one_in(8) ? 20 : 7));
      for (Point<double>& p : ring) {
        const double x = random.integer(0, size);
        p = place(x, random.integer(0, size));
      }
      r == 0 ? polygons.add(ring) : polygons.add_ring(ring);
    }
  }
  return polygons;
}

inline PolygonBuilder lattice_polygons(Random& random, int count) {
  return lattice_polygons(random, count, [](double x, double y) { return Point<double>{x, y}; });
}

/// Teeth of one height that point upwards.
inline Ring comb(int teeth) {
  Ring ring{{0, 0}, {2.0 * teeth - 1, 0}};
  for (int i = teeth - 1; i >= 0; --i) {
    const double x = 2.0 * i;
    ring.insert(ring.end(), {{x + 1, 1}, {x + 1, 50}, {x, 50}, {x, 1}});
  }
  return ring;
}

/// A corridor that winds outwards, with `per_turn` vertices to a turn on each side.
inline Ring spiral(int vertices, int per_turn) {
  Ring ring(vertices);
  for (int i = 0; i < vertices / 2; ++i) {
    const double turns = static_cast<double>(i) / per_turn;
    const double x = std::cos(2 * M_PI * turns);
    const double y = std::sin(2 * M_PI * turns);
    ring[i] = {(turns + 1.5) * x, (turns + 1.5) * y};
    ring[vertices - 1 - i] = {(turns + 1) * x, (turns + 1) * y};
  }
  return ring;
}

/// A level strip with two straight rows of vertices, which flips take quadratic time to untangle.
inline Ring strip(int length) {
  Ring ring;
  for (int i = 0; i <= length; ++i) ring.push_back({1.0 * i, 0});
  for (int i = length; i >= 0; --i) ring.push_back({1.0 * i, 1});
  return ring;
}

/// A square with side x side square holes.
inline PolygonBuilder sieve(int side) {
  const auto square = [](double x, double y, double size) {
    return Ring{{x, y}, {x + size, y}, {x + size, y + size}, {x, y + size}, {x, y}};
  };
  PolygonBuilder polygon;
  polygon.add(square(0, 0, 2 * side + 1));
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      polygon.add_ring(square(2 * column + 1, 2 * row + 1, 1));
  }
  return polygon;
}

using bench::blob;

}  // namespace transect::test
