#include "polygon/rings.hpp"

#include <algorithm>
#include <cmath>

namespace transect::polygon {

double signed_area(Path ring) {
  if (ring.size() < 3) return 0;
  // The products x y' and y x' about the first vertex, for two edges at a time so that the sums
  // wait less. Those of the first edge and of the closing one are zero.
  Lanes sums{};
  Lanes sizes{};
  const auto at = [&, origin = lanes_of(ring[0])](std::size_t i) {
    return lanes_of(ring[i]) - origin;
  };
  const auto magnitudes = [](Lanes p) { return Lanes{std::fabs(p[0]), std::fabs(p[1])}; };
  std::size_t i = (ring.size() - 1) % 2;
  for (Lanes from = at(i); i + 2 < ring.size(); i += 2) {
    const Lanes middle{at(i + 1)[1], at(i + 1)[0]};
    const Lanes arriving = from * middle;
    from = at(i + 2);
    const Lanes leaving = from * middle;
    sums += arriving - leaving;
    sizes += magnitudes(arriving) + magnitudes(leaving);
  }
  double sum = sums[0] - sums[1];
  const double size = sizes[0] + sizes[1];
  // Each product has three roundings of its own, and one for each addition after it.
  if (std::fabs(sum) <= 2 * rules::roundoff<double> * static_cast<double>(ring.size() + 3) * size) {
    // The parts do not overlap, and the products' bits lie within 2^-504..2^430.
    rules::Expansion<1024> exact;
    for (Vertex before = ring.back(); const Vertex& p : ring) {
      exact.add_product(before.x, p.y);
      exact.add_product(-before.y, p.x);
      before = p;
    }
    sum = exact.rounded();
  }
  return sum / 2;
}

void append_corners(Path ring, Array<Vertex>& corners) {
  ring = opened(ring);
  if (ring.size() == 1) corners.push_back(ring[0]);
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); ++i) {
    const Vertex& after = ring[i + 1 < ring.size() ? i + 1 : 0];
    if (ring[i] == after) continue;
    const bool turns_back = sweeps_before(ring[before], ring[i]) != sweeps_before(ring[i], after);
    if (turns_back || orientation(ring[before], ring[i], after) != 0) corners.push_back(ring[i]);
    before = i;
  }
}

std::size_t lowest_of(Path path) {
  std::size_t lowest = 0;
  double bottom = path[0].y;
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (path[i].y == bottom && path[i].x < path[lowest].x) lowest = i;
    // Arithmetic, since a jump could not be predicted.
    lowest += static_cast<std::size_t>(path[i].y < bottom) * (i - lowest);
    bottom = std::min(bottom, path[i].y);
  }
  return lowest;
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
