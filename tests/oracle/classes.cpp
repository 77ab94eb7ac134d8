#include "oracle/classes.hpp"

#include <algorithm>
#include <set>

namespace transect::oracle {
namespace {

using Corner = Point<double>;

/// Exact, for such small whole numbers.
double turn_of(Corner a, Corner b, Corner c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool lies_on(Corner p, Corner a, Corner b) {
  return turn_of(a, b, p) == 0 && (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) <= 0;
}

void keep_only_corners(std::vector<Corner>& ring) {
  for (std::size_t i = 0; i < ring.size() && ring.size() > 1; ++i) {
    if (!lies_on(ring[i], ring[(i + ring.size() - 1) % ring.size()], ring[(i + 1) % ring.size()]))
      continue;
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
    keep_only_corners(ring);
    return;
  }
}

/// Those just to either side of a point in each of so many stretches of every side.
std::set<int> winding_numbers(const std::vector<Corner>& ring, int stretches) {
  std::set<int> found;
  const auto add_at = [&](Corner p) {
    int winding = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Corner a = ring[i];
      const Corner b = ring[(i + 1) % ring.size()];
      if (a.y <= p.y && p.y < b.y && turn_of(a, b, p) > 0) ++winding;
      if (b.y <= p.y && p.y < a.y && turn_of(a, b, p) < 0) --winding;
    }
    found.insert(winding);
  };
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Corner a = ring[i];
    const Corner along{ring[(i + 1) % ring.size()].x - a.x, ring[(i + 1) % ring.size()].y - a.y};
    for (int k = 0; k < stretches && !(along == Corner{0, 0}); ++k) {
      const double t = (k + 0.4142) / stretches;
      for (const double aside : {-1e-7, 1e-7}) {
        add_at({a.x + t * along.x - aside * along.y, a.y + t * along.y + aside * along.x});
      }
    }
  }
  return found;
}

}  // namespace

Classes classes_of_lattice_ring(std::vector<Corner> ring) {
  keep_only_corners(ring);
  const std::size_t count = ring.size();
  const auto at = [&](std::size_t i) { return ring[i % count]; };
  bool cross = false;
  bool touch = false;
  double area = 0;
  std::set<bool> turns_left;
  std::vector<bool> rises;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < count; ++k) {
      cross |= turn_of(at(i), at(i + 1), at(k)) * turn_of(at(i), at(i + 1), at(k + 1)) < 0 &&
               turn_of(at(k), at(k + 1), at(i)) * turn_of(at(k), at(k + 1), at(i + 1)) < 0;
      touch |= k != i && k != (i + 1) % count && lies_on(at(k), at(i), at(i + 1));
    }
    area += turn_of({0, 0}, at(i), at(i + 1));
    turns_left.insert(turn_of(at(i), at(i + 1), at(i + 2)) > 0);
    if (at(i).y != at(i + 1).y) rises.push_back(at(i).y < at(i + 1).y);
  }
  // Where sides cross, finer stretches find the small faces.
  const std::set<int> windings = winding_numbers(ring, cross ? 60 : 6);
  const int inside = area < 0 ? -1 : 1;
  Classes is{};
  is.degenerate = std::ranges::all_of(windings, [](int w) { return w % 2 == 0; });
  is.self_crossing =
      cross || std::ranges::any_of(windings, [&](int w) { return w != 0 && w != inside; });
  is.weakly_simple = !is.self_crossing;
  is.simple = !is.degenerate && !cross && !touch;
  is.monotone = is.simple && std::unique(rises.begin(), rises.end()) - rises.begin() <= 3;
  is.convex = is.simple && turns_left.size() == 1;
  is.triangle = is.convex && count == 3;
  is.concave = is.weakly_simple && !is.convex && !is.degenerate;
  return is;
}

}  // namespace transect::oracle
