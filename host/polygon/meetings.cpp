#include "polygon/meetings.hpp"

#include <algorithm>

#include "polygon/sweep_line.hpp"
#include "polygon/widest.hpp"
#include "runtime/interrupt.hpp"
#include "transect/rules/crossing_estimate.hpp"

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
      while (arrivals_[now_].swap != none) {
        swap_next();
        if (found_.crossings.size() > enough) return std::move(found_);
      }
      if (!pass_plain_vertex()) pass_any_vertex();
      check_interrupt_at(now_);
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
    Meetings::Crossing crossing;
    Index next;  ///< Of those that are due at the same vertex, or of the unused ones.
  };
  struct Arrival {
    Index edge = none;  ///< One that ends at the vertex.
    bool alone = true;  ///< No neighbour of such an edge has been seen to hold the vertex.
    Index swap = none;  ///< One whose crossing lies between the vertex before and this one.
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
    rules::CrossingPoint point{};
    with_widest_instructions(
        [&] { point = rules::crossing_of(graph_.segment(a.edge), graph_.segment(b.edge)); });
    const Index due = first_not_before(point, std::min(a.high, b.high));
    // A vertex at the crossing reorders its edges by itself.
    if (compare(graph_.points[due], point) == 0) return;
    if (unused_swap_ == none) {
      unused_swap_ = static_cast<Index>(swaps_.size());
      swaps_.push_back({{}, none});
    }
    const Index place = std::exchange(unused_swap_, swaps_[unused_swap_].next);
    swaps_[place] = {{a.edge, b.edge, point}, std::exchange(arrivals_[due].swap, place)};
  }

  /// Of the vertices from now up to `last`, which is not before the crossing.
  [[nodiscard]] Index first_not_before(const rules::CrossingPoint& point, Index last) const {
    const Vertex* first = &graph_.points[now_];
    // First by height alone, which needs no jump.
    for (std::size_t count = last - now_ + 1; count > 1; count -= count / 2) {
      first += (first[count / 2 - 1].y < point.rounded.y ? 1 : 0) * (count / 2);
    }
    const auto is_before = [&](const Vertex& p) { return compare(p, point) < 0; };
    if (is_before(*first)) first = std::partition_point(first, &graph_.points[last], is_before);
    return static_cast<Index>(first - graph_.points.data());
  }

  void swap_next() {
    const Index place = arrivals_[now_].swap;
    const Meetings::Crossing& crossing = swaps_[place].crossing;
    arrivals_[now_].swap = std::exchange(swaps_[place].next, std::exchange(unused_swap_, place));
    const Index left = slot_of_[crossing.edge];
    const Index right = slot_of_[crossing.other];
    // If they have been parted, the swap is planned again when they meet.
    if (line_.right(left) != right) return;
    found_.crossings.push_back(crossing);
    check_graph_size(found_.crossings.size());
    check_interrupt_at(found_.crossings.size());
    const Strand moved = line_[left];
    settle(left, line_[right]);
    settle(right, moved);
    watch(line_.left(left));
    watch(right);
  }

  /// The usual vertex, where one edge ends, one starts and no other passes.
  bool pass_plain_vertex() {
    const Index edge = graph_.first_edge[now_];
    const Index arriving = arrivals_[now_].edge;
    if ((arriving == none) | !arrivals_[now_].alone | (graph_.first_edge[now_ + 1] != edge + 1))
      return false;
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
      if (line_[slot].high != now_) leaving_.push_back(line_[slot]);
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
      if (strand.low != now_) {
        found_.touches.push_back({strand.edge, now_});
        found_.touch_steps.push_back(line_[slot].winding - strand.winding);
        check_graph_size(found_.touches.size());
      }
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
  Array<Swap> swaps_;
  Index unused_swap_ = none;
  Meetings found_;
};

}  // namespace

Meetings find_meetings(const PlaneGraph& graph, std::size_t enough) {
  return MeetingSweep(graph).run(enough);
}

}  // namespace transect::polygon
