#include <algorithm>
#include <tuple>

#include "polygon/arrangement.hpp"
#include "runtime/bucket_sort.hpp"
#include "runtime/disjoint_sets.hpp"
#include "runtime/interrupt.hpp"

// Reading polygons off an arrangement.
namespace transect::polygon {

/// Takes the end of the trail, from `start` on, as a ring.
void Arrangement::end_loop(std::size_t start) {
  const auto halves = std::span(trail_).subspan(start);
  // A lowest vertex at the end of one half-arc is also at the start of the next.
  const auto lowest_vertex = [&](Index h) {
    const Arc& arc = arcs_[h / 2];
    return arc.lowest == (h % 2 == 0 ? arc.last : arc.first) ? arc.first + arc.last - arc.lowest
                                                             : arc.lowest;
  };
  std::size_t lowest = 0;
  Index vertices = 1;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    place_in_trail_[halves_[halves[i]].node] = none;
    vertices += arcs_[halves[i] / 2].last - arcs_[halves[i] / 2].first;
    if (sweeps_before(coords_[lowest_vertex(halves[i])], coords_[lowest_vertex(halves[lowest])])) {
      lowest = i;
    }
  }
  const auto first = static_cast<Index>(loop_halves_.size());
  loop_halves_.append(halves.subspan(lowest));
  loop_halves_.append(halves.first(lowest));
  const Index h = halves[lowest];
  const Index v = lowest_vertex(h);
  const Index step = h % 2 == 0 ? 1 : -1;
  const Vertex& before =
      &coords_[v] == &start_of(h) ? second_of(loop_halves_.back() ^ 1) : coords_[v - step];
  loops_.push_back({first, static_cast<Index>(loop_halves_.size()), vertices, 0,
                    orientation(before, coords_[v], coords_[v + step]) > 0, coords_[v],
                    coords_[v + step]});
  trail_.resize(start);
}

/// A boundary that comes back to a node is split there, as OGC rings must not touch themselves.
void Arrangement::trace_loops(Inside rule) {
  sides_.resize(halves_.size());
  for (Index h = 0; h < std::ssize(halves_); ++h) {
    const Index component = arcs_[h / 2].component;
    sides_[h] =
        component != none && is_inside(halves_[h].winding + components_[component].winding, rule)
            ? Side::inside
            : Side::outside;
  }
  loops_.clear();
  loop_halves_.clear();
  trail_.clear();
  place_in_trail_.assign(node_ends_.size(), none);
  for (Index first = 0; first < std::ssize(halves_); ++first) {
    check_interrupt_at(first);
    if (sides_[first] != Side::inside || sides_[first ^ 1] != Side::outside) continue;
    for (Index h = first; sides_[h] != Side::traced;) {
      sides_[h] = Side::traced;
      Index& place = place_in_trail_[halves_[h].node];
      if (place != none) end_loop(place);
      place = static_cast<Index>(trail_.size());
      trail_.push_back(h);
      h = halves_[h ^ 1].clockwise;
      while (sides_[h ^ 1] != Side::outside) h = halves_[h].clockwise;
    }
    end_loop(0);
  }
}

/// Gives each hole the part of its shell. The shells are the first loops, in their final order.
void Arrangement::find_parts(std::size_t shells) {
  DisjointSets faces(halves_.size());
  for (Index h = 0; h < std::ssize(halves_); ++h) {
    check_interrupt_at(h);
    if (sides_[h] == Side::outside) continue;
    faces.unite(h, halves_[h ^ 1].clockwise);
    if (h % 2 == 0 && sides_[h ^ 1] != Side::outside) faces.unite(h, h ^ 1);
  }
  for (const Component& component : components_) {
    if (sides_[component.outside] != Side::outside) faces.unite(component.outside, component.below);
  }
  Array<Index>& part_of = by_node_;
  for (std::size_t i = 0; i < loops_.size(); ++i) {
    Index& part = part_of[faces.leader(loop_halves_[loops_[i].first])];
    if (i < shells) part = loops_[i].part;
    loops_[i].part = part;
  }
}

void Arrangement::copy_loop(const Loop& loop, Vertex* out) const {
  const auto copy = [&](Index h, Index from, Index to) {
    out = h % 2 == 0 ? std::copy(coords_.data() + from, coords_.data() + to, out)
                     : std::reverse_copy(coords_.data() + to + 1, coords_.data() + from + 1, out);
  };
  const Index first = loop_halves_[loop.first];
  const Index lowest =
      start_of(first) == loop.lowest ? first_vertex(first) : arcs_[first / 2].lowest;
  copy(first, lowest, first_vertex(first ^ 1));
  for (Index i = loop.first + 1; i < loop.last; ++i) {
    const Index h = loop_halves_[i];
    copy(h, first_vertex(h), first_vertex(h ^ 1));
  }
  copy(first, first_vertex(first), lowest);
  *out = loop.lowest;
}

void Arrangement::write_polygons(Inside rule, const Workers* workers, PieceList& pieces) {
  trace_loops(rule);
  std::size_t steps = 0;
  std::ranges::sort(loops_, [&](const Loop& a, const Loop& b) {
    check_interrupt_at(steps++);
    if (a.is_shell != b.is_shell) return a.is_shell;
    return a.lowest == b.lowest ? sweeps_before(a.second, b.second)
                                : sweeps_before(a.lowest, b.lowest);
  });
  std::size_t shells = 0;
  for (; shells < loops_.size() && loops_[shells].is_shell; ++shells) {
    loops_[shells].part = static_cast<Index>(shells);
  }
  if (shells > 1 && shells < loops_.size()) {
    find_parts(shells);
    const Array<Loop> by_place = loops_;
    Array<Index> ends(shells, 0);
    distribute([&](std::size_t i) { return by_place[i]; },
               [](const Loop& loop) { return loop.part; }, ends, std::span(loops_));
  }
  RingList& list = pieces.list;
  const std::size_t first_ring = list.offsets.size() - 1;
  for (std::size_t i = 0; i < loops_.size(); ++i) {
    list.offsets.push_back(list.offsets.back() + loops_[i].vertices);
    if (i + 1 == loops_.size() || loops_[i + 1].is_shell) pieces.end_piece();
  }
  list.coords.resize(list.offsets.back());
  const std::size_t loops_per_task = 1 + loops_.size() * (1 << 15) / (coords_.size() + 1);
  share_out(workers, loops_.size(), loops_per_task, [&](std::size_t i, std::size_t last) {
    for (; i < last; ++i) copy_loop(loops_[i], &list.coords[list.offsets[first_ring + i]]);
  });
}

}  // namespace transect::polygon
