#include "polygon/rings.hpp"

#include <algorithm>
#include <cmath>

namespace transect::polygon {

int winding_of(Path ring) {
  double sum = 0;
  double size = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    const auto area = rules::quick_cross(ring[0], ring[i - 1], ring[0], ring[i]);
    sum += area.value;
    size += std::fabs(area.value) + std::fabs(area.sum);
  }
  // Each term has three roundings of its own, and one for each addition after it.
  if (std::fabs(sum) <= 2 * rules::roundoff<double> * static_cast<double>(ring.size() + 3) * size) {
    // The parts do not overlap, and the products' bits lie within 2^-504..2^430.
    rules::Expansion<1024> exact;
    for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
      exact.add_product(ring[before].x, ring[i].y);
      exact.add_product(-ring[before].y, ring[i].x);
    }
    sum = exact.rounded();
  }
  return (sum > 0) - (sum < 0);
}

bool is_monotone(Path ring) {
  int changes = 0;
  int heading = 0;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    if (ring[i].y == ring[before].y) continue;
    const int now = ring[i].y > ring[before].y ? 1 : -1;
    changes += now == -heading ? 1 : 0;
    heading = now;
  }
  // The changes round a ring are even in number, so missing the last one does no harm.
  return changes <= 2;
}

Enclosure enclosure(Path ring, const Vertex& point) {
  Enclosure sum;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    sum.add_edge(ring[before], ring[i], point);
    if (sum.on_ring) return {.on_ring = true};
  }
  return sum;
}

}  // namespace transect::polygon
