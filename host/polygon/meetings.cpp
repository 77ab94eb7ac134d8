#include "polygon/meetings.hpp"

#include <algorithm>
#include <queue>

#include "polygon/crossings.hpp"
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
      : graph_(graph), slot_of_(graph.edges.size(), none), arrivals_(graph.points.size(), {}) {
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
  struct Arrival {
    Index edge = none;  ///< One that ends at the vertex.
    bool alone = true;  ///< No neighbour of such an edge has been seen to hold the vertex.
  };
  static constexpr Index rim = SweepLine<Strand>::rim;

  [[nodiscard, gnu::always_inline]] double side(const Strand& strand, Index v) const {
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
    arrivals_[strand.high].edge = strand.edge;
  }

  /// Plans the swap of a slot with its right neighbour, if their edges have yet to cross.
  void watch(Index slot) {
    const Index neighbour = line_.right(slot);
    if (slot == rim || neighbour == rim) return;
    const Strand& a = line_[slot];
    const Strand& b = line_[neighbour];
    // Selections, since which of them ends first cannot be predicted.
    const bool left_first = a.high < b.high;
    const Index first_end = std::min(a.high, b.high);
    const double way = a.high == b.high ? 0 : side(left_first ? b : a, first_end);
    if (way == 0) {
      arrivals_[first_end].alone = false;
    } else if ((way < 0) == left_first) {
      plan_swap(a, b);
    }
  }

  void plan_swap(const Strand& a, const Strand& b) {
    const auto point = crossing_of(graph_.segment(a.edge), graph_.segment(b.edge));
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
    const auto [arriving, alone] = arrivals_[now_];
    if ((arriving == none) | !alone | (graph_.first_edge[now_ + 1] != edge + 1)) return false;
    const Index slot = slot_of_[arriving];
    settle(slot, {edge, now_, graph_.edges[edge].high});
    watch(line_.left(slot));
    watch(slot);
    return true;
  }

  void pass_any_vertex() {
    Index left = rim;
    if (arrivals_[now_].edge == none) {
      left = line_.last_where([&](const Strand& strand) { return side(strand, now_) < 0; });
    } else {
      for (left = slot_of_[arrivals_[now_].edge]; holds_vertex(left);) left = line_.left(left);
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
    const auto left_of = [&](const Strand& a, const Strand& b) {
      const double way = side(a, b.high);
      return way != 0 ? way < 0 : a.edge < b.edge;
    };
    if (leaving_.size() > 2) {
      std::ranges::sort(leaving_, left_of);
    } else if (leaving_.size() == 2 && left_of(leaving_[1], leaving_[0])) {
      std::swap(leaving_[0], leaving_[1]);
    }
    for (const Strand& strand : leaving_) {
      const Index slot = line_.insert_after(left, strand);
      settle(slot, strand);
      watch(std::exchange(left, slot));
    }
    watch(left);
  }

  const PlaneGraph& graph_;
  Index now_ = 0;
  SweepLine<Strand> line_;
  Array<Index> slot_of_;     ///< By edge.
  Array<Arrival> arrivals_;  ///< By vertex.
  Array<Strand> leaving_;
  std::priority_queue<Swap, Array<Swap>> swaps_;
  Meetings found_;
};

}  // namespace

Meetings find_meetings(const PlaneGraph& graph, std::size_t enough) {
  return MeetingSweep(graph).run(enough);
}

}  // namespace transect::polygon
