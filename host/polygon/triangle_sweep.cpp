#include "polygon/triangle_sweep.hpp"

#include <algorithm>

namespace transect::polygon {

inline Index TriangleSweep::add_corner(const Corner& corner) {
  if (unused_corner_ == none) {
    corners_.push_back(corner);
    return static_cast<Index>(corners_.size() - 1);
  }
  const Index place = std::exchange(unused_corner_, corners_[unused_corner_].right);
  corners_[place] = corner;
  return place;
}

inline void TriangleSweep::drop_corner(Index corner) {
  corners_[corner].right = std::exchange(unused_corner_, corner);
}

inline Index TriangleSweep::add_triangle(Index a, Index b, Index c) {
  Index* origin = mesh_->origin.data() + half_edges_;
  origin[0] = a;
  origin[1] = b;
  origin[2] = c;
  std::fill_n(mesh_->opposite.data() + half_edges_, 3, none);
  return std::exchange(half_edges_, half_edges_ + 3);
}

inline void TriangleSweep::attach(Index half_edge, Index behind) {
  if (behind < none) behind = std::exchange(promises_[-2 - behind], half_edge);
  mesh_->join(half_edge, behind);
}

inline void TriangleSweep::extend_left(Front& front, Index v, Index behind) {
  Index at = front.leftmost;
  while (at != front.rightmost) {
    const Corner corner = corners_[at];
    const Index beyond = corners_[corner.right].vertex;
    if (orientation(points_[corner.vertex], points_[beyond], points_[v]) <= 0) break;
    const Index h = add_triangle(corner.vertex, beyond, v);
    attach(h, corner.behind);
    attach(h + 2, behind);
    behind = h + 1;
    drop_corner(std::exchange(at, corner.right));
  }
  const Index added = add_corner({v, none, at, behind});
  corners_[at].left = front.leftmost = front.peak = added;
}

inline void TriangleSweep::extend_right(Front& front, Index v, Index behind) {
  Index at = front.rightmost;
  while (at != front.leftmost) {
    const Corner corner = corners_[at];
    const Corner& beyond = corners_[corner.left];
    if (orientation(points_[beyond.vertex], points_[corner.vertex], points_[v]) <= 0) break;
    const Index h = add_triangle(beyond.vertex, corner.vertex, v);
    attach(h, beyond.behind);
    attach(h + 1, behind);
    behind = h + 2;
    drop_corner(std::exchange(at, corner.left));
  }
  const Index added = add_corner({v, at, none, none});
  corners_[at].behind = behind;
  corners_[at].right = front.rightmost = front.peak = added;
}

/// Divides a front by a diagonal from its peak to v, and returns the right part.
inline TriangleSweep::Front TriangleSweep::split(Front& front, Index v) {
  const Index copy = add_corner(Corner(corners_[front.peak]));
  Front right{copy, copy, copy};
  if (front.peak != front.rightmost) {
    right.rightmost = front.rightmost;
    corners_[corners_[copy].right].left = copy;
  }
  front.rightmost = front.peak;
  const Index promise = -2 - static_cast<Index>(promises_.size());
  promises_.push_back(none);
  extend_right(front, v, promise);
  extend_left(right, v, promise);
  return right;
}

/// Joins two fronts that have both just reached the same vertex.
inline void TriangleSweep::merge(Front& left, const Front& right) {
  const Corner copy = corners_[right.leftmost];
  corners_[left.peak].right = copy.right;
  corners_[left.peak].behind = copy.behind;
  corners_[copy.right].left = left.peak;
  left.rightmost = right.rightmost;
  drop_corner(right.leftmost);
}

inline bool TriangleSweep::lies_between(Index left, Index right, Index v) {
  const auto side_of = [&](Index slot) {
    return orientation(points_[line_[slot].low], points_[line_[slot].high], points_[v]);
  };
  return (left == rim || side_of(left) < 0) && (right == rim || side_of(right) > 0);
}

inline void TriangleSweep::expect(Index slot, Index high) {
  ++arrivals_[high].count;
  arrivals_[high].slot = slot;
}

/// The usual vertex, where one edge ends and one starts.
inline bool TriangleSweep::pass(Index v, const Edge& rising) {
  const Index slot = arrivals_[v].slot;
  const Index left = line_.left(slot);
  if (!lies_between(left, line_.right(slot), v)) return false;
  Side& side = line_[slot];
  if (line_[left].front.inside()) extend_right(line_[left].front, v);
  if (side.front.inside()) extend_left(side.front, v);
  side.low = v;
  side.high = rising.high;
  expect(slot, rising.high);
  return true;
}

/// Fails if two of the edges overlap.
inline bool TriangleSweep::order_from_left(Index v, std::span<Edge> rising) const {
  const auto bend = [&](const Edge& a, const Edge& b) {
    return orientation(points_[v], points_[a.high], points_[b.high]);
  };
  if (rising.size() < 2) return true;
  if (rising.size() == 2) {
    const double way = bend(rising[0], rising[1]);
    if (way > 0) std::swap(rising[0], rising[1]);
    return way != 0;
  }
  std::ranges::sort(rising, [&](const Edge& a, const Edge& b) { return bend(a, b) < 0; });
  const auto overlap = [&](const Edge& a, const Edge& b) { return bend(a, b) == 0; };
  return std::ranges::adjacent_find(rising, overlap) == rising.end();
}

/// Any other vertex.
inline bool TriangleSweep::turn(Index v, std::span<Edge> rising) {
  if (!order_from_left(v, rising)) return false;
  Index left = arrivals_[v].slot;
  Front right_front;
  if (left == none) {
    if (rising.empty()) return true;
    left = line_.last_where([&](const Side& side) {
      return orientation(points_[side.low], points_[side.high], points_[v]) < 0;
    });
    if (!lies_between(rim, line_.right(left), v)) return false;
    if (line_[left].front.inside()) right_front = split(line_[left].front, v);
  } else {
    Index right = line_.right(left);
    Index found = 0;
    for (; line_[left].high == v; left = line_.left(left)) ++found;
    for (; line_[right].high == v; right = line_.right(right)) ++found;
    if (found != arrivals_[v].count || !lies_between(left, right, v)) return false;
    if (line_[left].front.inside()) extend_right(line_[left].front, v);
    for (; found > 0; --found) {
      const Index slot = line_.right(left);
      right_front = line_[slot].front;
      line_.erase(slot);
      if (!right_front.inside()) continue;
      extend_left(right_front, v);
      if (found == 1) break;
      // The front closes here, and only its two ends are left.
      drop_corner(right_front.leftmost);
      drop_corner(right_front.rightmost);
    }
    if (rising.empty() && right_front.inside()) merge(line_[left].front, right_front);
  }

  for (const Edge& edge : rising) {
    Front front;
    if (&edge == &rising.back()) {
      front = right_front;
    } else if (line_[left].front.inside() != (edge.weight % 2 != 0)) {
      const Index corner = add_corner({v, none, none, none});
      front = {corner, corner, corner};
    }
    left = line_.insert_after(left, {v, edge.high, front});
    expect(left, edge.high);
  }
  return true;
}

bool TriangleSweep::run(PlaneGraph& graph, Mesh& mesh) {
  points_ = graph.points.data();
  mesh_ = &mesh;
  half_edges_ = 0;
  line_.reset({none, none, {}});
  arrivals_.assign(graph.points.size(), {});
  corners_.clear();
  unused_corner_ = none;
  promises_.clear();
  // A plane graph has fewer than two triangles for each vertex.
  mesh.origin.resize(6 * graph.points.size());
  mesh.opposite.resize(mesh.origin.size());

  for (Index v = 0; v < graph.size(); ++v) {
    const std::span rising(graph.edges.data() + graph.first_edge[v],
                           graph.edges.data() + graph.first_edge[v + 1]);
    // In a large graph, the far ends of edges are out of the cache.
    if (const std::size_t ahead = graph.first_edge[v] + 16; ahead < graph.edges.size()) {
      __builtin_prefetch(&arrivals_[graph.edges[ahead].high]);
      __builtin_prefetch(points_ + graph.edges[ahead].high);
    }
    check_interrupt_at(v);
    const bool usual = (rising.size() == 1) & (arrivals_[v].count == 1);
    if (!(usual ? pass(v, rising[0]) : turn(v, rising))) return false;
  }
  mesh.origin.resize(half_edges_);
  mesh.opposite.resize(half_edges_);
  return true;
}

}  // namespace transect::polygon
