#pragma once

#include <cstdint>

#include "transect/box.hpp"
#include "transect/rules/predicates.hpp"

// How often a ring winds about a point: its edges that pass the point on the right, counted by
// whether they rise or fall.
namespace transect::rules {

/// The order of every sweep: upwards, and from left to right along a level.
TRANSECT_RULE bool sweeps_before(const Point<double>& p, const Point<double>& q) {
  return (p.y < q.y) | ((p.y == q.y) & (p.x < q.x));
}

/// Whether a winding number is inside by the even-odd rule, or else by the non-zero one.
TRANSECT_RULE bool is_filled(int winding, bool even_odd) {
  return (even_odd ? winding % 2 : winding) != 0;
}

struct Enclosure {
  int winding = 0;  ///< Has no meaning if the point is on the ring.
  bool on_ring = false;

  TRANSECT_RULE void add_edge(const Point<double>& from, const Point<double>& to,
                              const Point<double>& point) {
    on_ring |= to == point;
    const bool rises = sweeps_before(from, point);
    if (rises == sweeps_before(to, point)) return;
    const double side = orientation(from, to, point);
    on_ring |= side == 0;
    if ((side > 0) == rises) winding += rises ? 1 : -1;
  }
};

/// Rings with a box round each *chain*: 8^level edges that start at a multiple of that number.
struct ChainedRings {
  static constexpr int bits_per_level = 3;

  const Point<double>* vertices;
  std::int64_t vertex_count;
  const Box* boxes;  ///< Room for `vertex_count / 4`.

  /// Where the box lies of the chain that starts at a vertex. The level is at least 1.
  [[nodiscard]] TRANSECT_RULE std::int64_t place(int level, std::int64_t vertex) const {
    return (vertex_count >> bits_per_level * level) + (vertex >> bits_per_level * level);
  }

  /// For the ring from vertex `first` up to `last`, which is not empty. A chain whose box does not
  /// hold the point passes it on one side, and so counts as much as the edge between its ends.
  [[nodiscard]] TRANSECT_RULE Enclosure enclosure(std::int64_t first, std::int64_t last,
                                                  const Point<double>& point) const {
    Enclosure sum;
    sum.add_edge(vertices[last - 1], vertices[first], point);
    for (std::int64_t at = first; at + 1 < last;) {
      int level = 0;
      while ((at & (length(level + 1) - 1)) == 0 && at + length(level + 1) < last) ++level;
      while (level > 0 && holds(boxes[place(level, at)], point)) --level;
      sum.add_edge(vertices[at], vertices[at + length(level)], point);
      at += length(level);
    }
    return sum;
  }

  static TRANSECT_RULE std::int64_t length(int level) {
    return std::int64_t{1} << bits_per_level * level;
  }

 private:
  static TRANSECT_RULE bool holds(const Box& box, const Point<double>& p) {
    return (box.x0 <= p.x) & (p.x <= box.x1) & (box.y0 <= p.y) & (p.y <= box.y1);
  }
};

}  // namespace transect::rules
