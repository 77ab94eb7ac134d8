#pragma once

#include "polygon/edge_tree.hpp"

namespace transect::polygon {

/// Valid polygons with a tree over their edges, so that a shape pays only for the edges near it.
class IndexedRegion {
 public:
  IndexedRegion(const Rings& valid, const Workers* workers);
  IndexedRegion(const IndexedRegion&) = delete;
  IndexedRegion& operator=(const IndexedRegion&) = delete;

  /// False only if no edge meets the box.
  [[nodiscard]] bool is_near(const Box& box) const {
    return !list_.coords.empty() && tree_.may_meet(box);
  }

  /// Calls `visit(edge)` for at least the edges that meet the box.
  template <class Visit>
  void for_each_edge_near(const Box& box, const Visit& visit) const {
    if (list_.coords.empty()) return;
    tree_.split_by(
        box, [&](Index i) { visit(Segment<double>{list_.coords[i], list_.coords[i + 1]}); },
        [](Index, Index) {});
  }

  /// Whether the points just beside `point`, in the direction of `towards`, are inside. No edge
  /// runs through those.
  [[nodiscard]] bool holds(const Vertex& point, const Vertex& towards) const;

  /// Appends rings that are the region's within the box, and take short cuts outside it.
  void append_within(const Box& box, RingList& out) const;

 private:
  RingList list_;
  EdgeTree tree_;
};

/// The same for rings without a tree.
void append_within(const Rings& rings, const Box& box, RingList& out);

}  // namespace transect::polygon
