#include "polygon/rings.hpp"

#include <algorithm>
#include <cmath>

namespace transect::polygon {

double signed_area(Path ring) {
  if (ring.size() < 3) return 0;
  // The products x y' and y x' about the first vertex. Two sums take turns, and so need not wait.
  Lanes sums[2] = {};
  Lanes sizes[2] = {};
  const Lanes origin = lanes_of(ring[0]);
  Lanes from{};
#pragma GCC unroll 2
  for (const Vertex& p : ring.subspan(1)) {
    const Lanes to = lanes_of(p) - origin;
    const Lanes products = std::exchange(from, to) * Lanes{to[1], to[0]};
    sums[0] = std::exchange(sums[1], sums[0] + products);
    sizes[0] =
        std::exchange(sizes[1], sizes[0] + Lanes{std::fabs(products[0]), std::fabs(products[1])});
  }
  double sum = (sums[0][0] - sums[0][1]) + (sums[1][0] - sums[1][1]);
  const double size = (sizes[0][0] + sizes[0][1]) + (sizes[1][0] + sizes[1][1]);
  // Each product has three roundings of its own, and one for each addition after it.
  if (std::fabs(sum) <= 2 * rules::roundoff<double> * static_cast<double>(ring.size() + 3) * size) {
    // The parts do not overlap, and the products' bits lie within 2^-504..2^430.
    rules::Expansion<1024> exact;
    for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
      exact.add_product(ring[before].x, ring[i].y);
      exact.add_product(-ring[before].y, ring[i].x);
    }
    sum = exact.rounded();
  }
  return sum / 2;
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
    // Edges that stay below the point, or above it, count for nothing.
    while (i + 1 < ring.size() && std::max(ring[i].y, ring[i + 1].y) < point.y) ++i;
    while (i + 1 < ring.size() && std::min(ring[i].y, ring[i + 1].y) > point.y) ++i;
  }
  return sum;
}

}  // namespace transect::polygon
