#include "polygon/delaunay.hpp"

#include "runtime/interrupt.hpp"
#include "transect/rules/in_circle.hpp"

namespace transect::polygon {

inline bool Flipper::wants_flip(Index h) const {
  const Index t = mesh_.opposite[h];
  if (t == none) return false;
  const auto at = [&](Index half_edge) { return points_[mesh_.origin[half_edge]]; };
  return rules::in_circle(at(h), at(t), at(Mesh::previous(h)), at(Mesh::previous(t)));
}

void Flipper::flip(Index h) {
  check_interrupt_at(flips_);
  const Index t = mesh_.opposite[h];
  const Index before_h = Mesh::previous(h);
  const Index before_t = Mesh::previous(t);
  mesh_.origin[h] = mesh_.origin[before_t];
  mesh_.origin[t] = mesh_.origin[before_h];
  mesh_.join(h, mesh_.opposite[before_t]);
  mesh_.join(t, mesh_.opposite[before_h]);
  mesh_.join(before_h, before_t);
  for (const Index side : {h, t, Mesh::next(h), Mesh::next(t)}) {
    if (mesh_.opposite[side] != none) queue(side);
  }
  ++flips_;
}

inline void Flipper::settle_one() {
  const Index h = pending_.back();
  pending_.pop_back();
  if (wants_flip(h)) flip(h);
}

void Flipper::settle_queued() {
  while (!pending_.empty()) settle_one();
}

bool Flipper::settle_all(std::size_t limit) {
  for (Index h = 0; h < mesh_.half_edges() && flips_ <= limit; ++h) {
    check_interrupt_at(h);
    if (mesh_.opposite[h] < h || !wants_flip(h)) continue;
    flip(h);
    while (!pending_.empty() && flips_ <= limit) settle_one();
  }
  return flips_ <= limit;
}

void make_delaunay(Path points, Mesh& mesh) {
  // Rebuilding costs about as much as this many flips for each vertex.
  constexpr std::size_t flips_per_vertex = 16;
  if (!Flipper(points, mesh).settle_all(flips_per_vertex * points.size())) {
    rebuild_delaunay(points, mesh);
  }
}

}  // namespace transect::polygon
