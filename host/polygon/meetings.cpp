#include "polygon/meetings.hpp"

#include <algorithm>
#include <queue>

#include "polygon/sweep_line.hpp"

namespace transect::polygon {
namespace {

/// Negative if the vertex is swept before the true crossing, zero if it is the crossing.
int compare(const Vertex& p, const rules::CrossingPoint& crossing) {
  if (p.y != crossing.rounded.y) return p.y < crossing.rounded.y ? -1 : 1;
  if (crossing.excess.y != 0) return -crossing.excess.y;
  if (p.x != crossing.rounded.x) return p.x < crossing.rounded.x ? -1 : 1;
  return -crossing.excess.x;
}

// The lazy sweep of Boissonnat and Preparata, "Robust plane sweep for intersecting segments". The
// line stops only at vertices, and the crossings since the last stop are undone in any order, as in
// a bubble sort. So no two crossings are ever compared, which would be of degree five.
class MeetingSweep {
 public:
  explicit MeetingSweep(const PlaneGraph& graph)
      : graph_(graph), slot_of_(graph.edges.size(), none), arriving_(graph.points.size(), none) {
    line_.reset({none, none, none});
    found_.winding.resize(graph.edges.size());
  }

  Meetings run(std::size_t enough) && {
    for (now_ = 0; now_ < graph_.size(); ++now_) {
      while (!swaps_.empty() && swaps_.top().due <= now_) {
        swap_next();
        if (found_.crossings.size() > enough) return std::move(found_);
      }
      if (!pass_plain_vertex()) pass_any_vertex();
    }
    return std::move(found_);
  }

 private:
  struct Strand {
    Index edge;
    Index low;
    Index high;
    int winding = 0;  ///< On its right.
  };
  struct Swap {
    Index due;  ///< The first vertex after the crossing.
    Meetings::Crossing crossing;

    bool operator<(const Swap& other) const { return due > other.due; }
  };
  static constexpr Index rim = SweepLine<Strand>::rim;

  [[nodiscard]] double side(const Strand& strand, Index v) const {
    return orientation(graph_.points[strand.low], graph_.points[strand.high], graph_.points[v]);
  }

  bool holds_vertex(Index slot) {
    return slot != rim && (line_[slot].high == now_ || side(line_[slot], now_) == 0);
  }

  /// Sets the strand in a slot that has its left neighbour in place.
  void settle(Index slot, Strand strand) {
    strand.winding = line_[line_.left(slot)].winding - graph_.edges[strand.edge].weight;
    if (strand.low == now_) found_.winding[strand.edge] = strand.winding;
    line_[slot] = strand;
    slot_of_[strand.edge] = slot;
    arriving_[strand.high] = strand.edge;
  }

  /// Plans the swap of a slot with its right neighbour, if their edges have yet to cross.
  void watch(Index slot) {
    const Index neighbour = line_.right(slot);
    if (slot == rim || neighbour == rim) return;
    const Strand& a = line_[slot];
    const Strand& b = line_[neighbour];
    if (a.high == b.high) return;
    if (a.high < b.high ? side(b, a.high) < 0 : side(a, b.high) > 0) plan_swap(a, b);
  }

  void plan_swap(const Strand& a, const Strand& b) {
    const auto point = rules::crossing_point(graph_.segment(a.edge), graph_.segment(b.edge));
    const auto points = graph_.points.begin();
    const auto due = std::partition_point(points + now_, points + std::min(a.high, b.high),
                                          [&](const Vertex& p) { return compare(p, point) < 0; });
    // A vertex at the crossing reorders its edges by itself.
    if (compare(*due, point) == 0) return;
    swaps_.push({static_cast<Index>(due - points), {a.edge, b.edge, point}});
  }

  void swap_next() {
    const Meetings::Crossing crossing = swaps_.top().crossing;
    swaps_.pop();
    const Index left = slot_of_[crossing.edge];
    const Index right = slot_of_[crossing.other];
    // If they have been parted, the swap is planned again when they meet.
    if (line_.right(left) != right) return;
    found_.crossings.push_back(crossing);
    check_graph_size(found_.crossings.size());
    const Strand moved = line_[left];
    settle(left, line_[right]);
    settle(right, moved);
    watch(line_.left(left));
    watch(right);
  }

  /// The usual vertex, where one edge ends, one starts and no other passes.
  bool pass_plain_vertex() {
    const Index edge = graph_.first_edge[now_];
    if (arriving_[now_] == none || graph_.first_edge[now_ + 1] != edge + 1) return false;
    const Index slot = slot_of_[arriving_[now_]];
    if (holds_vertex(line_.left(slot)) || holds_vertex(line_.right(slot))) return false;
    settle(slot, {edge, now_, graph_.edges[edge].high});
    watch(line_.left(slot));
    watch(slot);
    return true;
  }

  void pass_any_vertex() {
    Index left = rim;
    if (arriving_[now_] == none) {
      left = line_.last_where([&](const Strand& strand) { return side(strand, now_) < 0; });
    } else {
      for (left = slot_of_[arriving_[now_]]; holds_vertex(left);) left = line_.left(left);
    }
    leaving_.clear();
    for (Index slot = line_.right(left); holds_vertex(slot); slot = line_.right(left)) {
      if (line_[slot].high != now_) {
        leaving_.push_back(line_[slot]);
        found_.touches.push_back({line_[slot].edge, now_});
        check_graph_size(found_.touches.size());
      }
      line_.erase(slot);
    }
    for (Index edge = graph_.first_edge[now_]; edge < graph_.first_edge[now_ + 1]; ++edge) {
      leaving_.push_back({edge, now_, graph_.edges[edge].high});
    }
    std::ranges::sort(leaving_, [&](const Strand& a, const Strand& b) {
      const double way = side(a, b.high);
      return way != 0 ? way < 0 : a.edge < b.edge;
    });
    Index last = left;
    for (const Strand& strand : leaving_) {
      last = line_.insert_after(last, strand);
      settle(last, strand);
    }
    watch(left);
    if (last != left) watch(last);
  }

  const PlaneGraph& graph_;
  Index now_ = 0;
  SweepLine<Strand> line_;
  Array<Index> slot_of_;   ///< By edge.
  Array<Index> arriving_;  ///< By vertex: an edge that ends there.
  Array<Strand> leaving_;
  std::priority_queue<Swap, Array<Swap>> swaps_;
  Meetings found_;
};

}  // namespace

Meetings find_meetings(const PlaneGraph& graph, std::size_t enough) {
  return MeetingSweep(graph).run(enough);
}

}  // namespace transect::polygon
