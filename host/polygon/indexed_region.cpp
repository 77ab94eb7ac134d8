#include "polygon/indexed_region.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"
#include "polygon/hilbert_order.hpp"
#include "polygon/plane_graph.hpp"

namespace transect::polygon {
namespace {

/// Writes rings without the vertices that lie beyond one side of a box together with both of their
/// neighbours. No winding number in the box depends on those.
class ShortCuts {
 public:
  ShortCuts(const Box& box, RingList& out) : box_(box), out_(out) {}

  void add(const Vertex& p) {
    const unsigned sides = unsigned{p.x < box_.x0} | unsigned{p.x > box_.x1} << 1 |
                           unsigned{p.y < box_.y0} << 2 | unsigned{p.y > box_.y1} << 3;
    const bool replaces = (sides & last_ & before_) != 0;
    out_.coords.resize(out_.coords.size() + (replaces ? 0 : 1));
    out_.coords.back() = p;
    before_ = replaces ? before_ : last_;
    last_ = sides;
    all_ &= sides;
  }

  void end_ring() {
    if (all_ == 0) {
      out_.end_ring();
    } else {
      out_.coords.resize(out_.offsets.back());
    }
    before_ = last_ = 0;
    all_ = ~0U;
  }

 private:
  Box box_;
  RingList& out_;
  // A bit for each side that vertices are beyond.
  unsigned before_ = 0;
  unsigned last_ = 0;
  unsigned all_ = ~0U;
};

}  // namespace

IndexedRegion::IndexedRegion(const Rings& valid, const Workers* workers) {
  check_graph_size(valid.vertices().size());
  Array<Vertex> centres;
  for (std::size_t i = 0; i < valid.size(); ++i) centres.push_back(centre_of(box_about(valid[i])));
  list_.coords.reserve(valid.vertices().size());
  for (const Index i : hilbert_order(centres)) {
    list_.coords.append(valid[i]);
    list_.end_ring();
  }
  if (!list_.coords.empty()) tree_.build(list_, workers);
}

bool IndexedRegion::holds(const Vertex& point, const Vertex& towards) const {
  std::int64_t budget = 0;
  const Index edge = list_.coords.empty() ? none : tree_.edge_below(point, towards, budget);
  return edge != none && list_.coords[edge].x < list_.coords[edge + 1].x;
}

void IndexedRegion::append_within(const Box& box, RingList& out) const {
  if (list_.coords.empty()) return;
  ShortCuts rings(box, out);
  const std::int64_t* ring_end = list_.offsets.begin() + 1;
  const auto near = [&](Index edge) { rings.add(list_.coords[edge]); };
  // A run's chord stays in the run's box. Rings that lie wholly in the run are left out.
  const auto far = [&](Index first, Index last) {
    rings.add(list_.coords[first]);
    if (last < *ring_end) return;
    rings.add(list_.coords[*ring_end - 1]);
    rings.end_ring();
    ring_end = std::upper_bound(ring_end, list_.offsets.end(), last);
    if (ring_end[-1] < last) rings.add(list_.coords[ring_end[-1]]);
  };
  tree_.split_by(box, near, far);
}

void append_within(const Rings& rings, const Box& box, RingList& out) {
  ShortCuts shorter(box, out);
  for (std::size_t i = 0; i < rings.size(); ++i) {
    for (const Vertex& p : rings[i]) shorter.add(p);
    shorter.end_ring();
  }
}

}  // namespace transect::polygon
