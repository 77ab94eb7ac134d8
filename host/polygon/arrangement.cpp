#include "polygon/arrangement.hpp"

#include <atomic>

#include "polygon/meeting_points.hpp"
#include "runtime/bucket_sort.hpp"

// Building an arrangement. arrangement_polygons.cpp reads it.
namespace transect::polygon {

void Arrangement::cut_into_arcs(const RingNoder& noder, const Workers* workers) {
  const RingList& rings = noder.rings();
  // At first each vertex of a node has the node's first vertex, and then its number.
  node_of_.assign(coords_.size(), none);
  for (const auto [first, second] : noder.twins()) {
    if (node_of_[first] == none) node_of_[first] = first;
    if (node_of_[second] == none || first < node_of_[second]) node_of_[second] = first;
  }
  arcs_.clear();
  halves_.clear();
  Index nodes = 0;
  const auto number = [&](Index v) {
    Index& node = node_of_[v];
    return node = node == none || node == v ? nodes++ : node_of_[node];
  };
  for (std::size_t ring = 0; ring + 1 < rings.offsets.size(); ++ring) {
    auto from = static_cast<Index>(rings.offsets[ring]);
    const auto last = static_cast<Index>(rings.offsets[ring + 1] - 1);
    node_of_[last] = number(from);
    while (from < last) {
      Index to = from + 1;
      while (node_of_[to] == none) ++to;
      // The two sides of a spike are copies of one edge.
      if (to == from + 2 && coords_[to] == coords_[from]) --to;
      arcs_.push_back(
          {from, to, from, noder.weight(ring), static_cast<Index>(halves_.size()), none});
      halves_.push_back({node_of_[from], none, 0});
      halves_.push_back({to == last ? node_of_[last] : number(to), none, 0});
      from = to;
    }
  }
  node_ends_.assign(nodes, 0);
  const std::size_t arcs_per_task = 1 + arcs_.size() * (1 << 15) / (coords_.size() + 1);
  share_out(workers, arcs_.size(), arcs_per_task, [&](std::size_t i, std::size_t last) {
    for (; i < last; ++i) {
      Arc& arc = arcs_[i];
      const Path path = coords_.subspan(arc.first, arc.last - arc.first + 1);
      arc.lowest = arc.first + static_cast<Index>(lowest_of(path));
    }
  });
}

/// The usual node, without a jump. Fails if two of its four half-arcs may have one direction.
inline bool Arrangement::sort_round_crossing(std::span<Index> halves) {
  const Vertex& centre = start_of(halves[0]);
  std::array<Vertex, 4> ends{};
  for (int i = 0; i < 4; ++i) ends[i] = second_of(halves[i]);
  const std::array<Index, 4> given{halves[0], halves[1], halves[2], halves[3]};
  std::array<int, 4> place{};
  bool is_clear = true;
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
#pragma GCC unroll 4
    for (int j = i + 1; j < 4; ++j) {
      const bool rises = sweeps_before(centre, ends[i]);
      const bool same_half = rises == sweeps_before(centre, ends[j]);
      const auto turn = rules::quick_cross(centre, ends[i], centre, ends[j]);
      const bool is_before = (same_half & (turn.value > 0)) | (!same_half & rises);
      is_clear &= !same_half | turn.sign_known();
      place[i] += !is_before;
      place[j] += is_before;
    }
  }
  if (!is_clear) return false;
  for (int i = 0; i < 4; ++i) halves[place[i]] = given[i];
  for (int i = 0; i < 4; ++i) halves_[halves[i]].clockwise = halves[(i + 3) % 4];
  return true;
}

/// Sorts counter-clockwise from the right, links the half-arcs and marks the copies of an edge.
bool Arrangement::sort_round_node(std::span<Index> halves) {
  if (halves.size() == 4 && sort_round_crossing(halves)) return true;
  const Vertex& centre = start_of(halves[0]);
  bool overlap = false;
  const auto is_before = [&](Index g, Index h) {
    const Vertex& p = second_of(g);
    const Vertex& q = second_of(h);
    const bool rises = sweeps_before(centre, p);
    if (rises != sweeps_before(centre, q)) return rises;
    if (same_place(p, q)) return g < h;
    const double turn = orientation(centre, p, q);
    overlap |= turn == 0;
    return turn > 0;
  };
  if (halves.size() <= short_range) {
    sort_by_insertion(halves.data(), halves.data(), halves.size(), is_before);
  } else {
    std::ranges::sort(halves, is_before);
  }
  Index kept = halves[0];
  for (const Index h : halves.subspan(1)) {
    if (!same_place(second_of(h), second_of(kept))) {
      halves_[h].clockwise = std::exchange(kept, h);
    } else if (h % 2 == 0) {
      arcs_[h / 2].same_as = kept;
    }
  }
  halves_[halves[0]].clockwise = kept;
  return !overlap;
}

bool Arrangement::sort_round_nodes(const Workers* workers) {
  by_node_.resize(halves_.size());
  distribute([](std::size_t h) { return static_cast<Index>(h); },
             [&](Index h) { return halves_[h].node; }, node_ends_, std::span(by_node_));
  std::atomic<bool> sorted = true;
  share_out(workers, node_ends_.size(), 2048, [&](std::size_t node, std::size_t last) {
    for (; node < last; ++node) {
      const Index first = node == 0 ? 0 : node_ends_[node - 1];
      if (!sort_round_node(std::span(by_node_).first(node_ends_[node]).subspan(first))) {
        sorted = false;
      }
    }
  });
  for (Index k = 0; k < std::ssize(arcs_); ++k) {
    const Arc& arc = arcs_[k];
    if (arc.same_as == 2 * k) continue;
    arcs_[arc.same_as / 2].weight += arc.same_as % 2 == 0 ? arc.weight : -arc.weight;
  }
  return sorted;
}

/// Gives each half-arc its winding number, up to a constant for each component.
void Arrangement::flood_components() {
  components_.clear();
  for (Index seed = 0; seed < std::ssize(halves_); seed += 2) {
    if (arcs_[seed / 2].component != none || is_copy(seed)) continue;
    Index lowest = seed / 2;
    const auto reach = [&](Index h, int winding) {
      Arc& arc = arcs_[h / 2];
      if (arc.component != none) return;
      arc.component = static_cast<Index>(components_.size());
      halves_[h].winding = winding;
      halves_[h ^ 1].winding = winding - (h % 2 == 0 ? arc.weight : -arc.weight);
      if (sweeps_before(coords_[arc.lowest], coords_[arcs_[lowest].lowest])) lowest = h / 2;
      pending_.push_back(h);
    };
    reach(seed, 0);
    for (std::size_t step = 1; !pending_.empty(); ++step) {
      const Index h = pending_.back();
      pending_.pop_back();
      for (const Index side : {h, h ^ 1}) reach(halves_[side ^ 1].clockwise, halves_[side].winding);
      check_interrupt_at(step);
    }
    components_.push_back({lowest, none, none, 0});
  }
}

/// Finds the face that each component lies in, by a ray down from its lowest vertex.
bool Arrangement::place_components(const EdgeTree& tree, const Workers* workers) {
  const auto lowest_point = [&](const Component& component) -> const Vertex& {
    return coords_[arcs_[component.lowest_arc].lowest];
  };
  // Sweeping would take as long as so many steps.
  std::atomic<std::int64_t> left = 32 * std::ssize(coords_) + 2048;
  const auto place = [&](Component& component, std::int64_t& budget) {
    const Arc& arc = arcs_[component.lowest_arc];
    const Vertex& point = lowest_point(component);
    if (arc.lowest == arc.first || arc.lowest == arc.last) {
      const Index node = halves_[2 * component.lowest_arc + (arc.lowest == arc.first ? 0 : 1)].node;
      component.outside = halves_[by_node_[node == 0 ? 0 : node_ends_[node - 1]]].clockwise;
    } else {
      const double turn = orientation(coords_[arc.lowest - 1], point, coords_[arc.lowest + 1]);
      if (turn == 0) left = -1;
      component.outside = 2 * component.lowest_arc + (turn > 0 ? 1 : 0);
    }
    const Index edge = components_.size() == 1 ? none : tree.edge_below(point, point, budget);
    if (edge == none) return;
    const Arc& under = *std::ranges::upper_bound(arcs_, edge, {}, &Arc::last);
    component.below = under.same_as ^ (coords_[edge].x < coords_[edge + 1].x ? 0 : 1);
  };
  share_out(workers, components_.size(), 256, [&](std::size_t i, std::size_t last) {
    for (; i < last && left >= 0; ++i) {
      std::int64_t used = 0;
      place(components_[i], used);
      if (used != 0) left += used;
    }
  });
  if (left < 0) return false;

  // Each waits for the one below it, until its own constant is known.
  for (Index first = 0; first < std::ssize(components_); ++first) {
    for (Index i = first; i != none && !components_[i].is_placed;) {
      components_[i].is_placed = true;
      pending_.push_back(i);
      i = components_[i].below == none ? none : arcs_[components_[i].below / 2].component;
    }
    for (; !pending_.empty(); pending_.pop_back()) {
      Component& component = components_[pending_.back()];
      component.winding = -halves_[component.outside].winding;
      if (component.below == none) continue;
      component.winding += halves_[component.below].winding +
                           components_[arcs_[component.below / 2].component].winding;
    }
  }
  return true;
}

bool Arrangement::build(const RingNoder& noder, const Workers* workers) {
  coords_ = noder.rings().coords;
  pending_.clear();
  cut_into_arcs(noder, workers);
  if (!sort_round_nodes(workers)) return false;
  flood_components();
  return place_components(noder.tree(), workers);
}

}  // namespace transect::polygon
