#include "polygon/slabs.hpp"

#include <algorithm>
#include <vector>

namespace transect::polygon {
namespace {

/// A slab's vertices and the edges that reach them, as a graph of its own.
struct Slab {
  PlaneGraph graph;
  Array<Index> lower_edges;  ///< Those that start below the slab, as numbered in the whole graph.
  Index lower_vertices = 0;

  Slab(const PlaneGraph& whole, Index first, Index last) {
    const auto own_edges =
        std::span(whole.edges).first(whole.first_edge[last]).subspan(whole.first_edge[first]);
    Array<Index> outer_ends;
    for (Index i = 0; i < whole.first_edge[first]; ++i) {
      if (whole.edges[i].high < first) continue;
      lower_edges.push_back(i);
      outer_ends.append({whole.edges[i].low, whole.edges[i].high});
    }
    for (const Edge& edge : own_edges) {
      if (edge.high >= last) outer_ends.push_back(edge.high);
    }
    outer_ends.erase_if([&](Index v) { return first <= v && v < last; });
    std::ranges::sort(outer_ends);
    outer_ends.resize(std::unique(outer_ends.begin(), outer_ends.end()) - outer_ends.begin());
    const auto rank = [&](Index v) {
      return static_cast<Index>(std::ranges::lower_bound(outer_ends, v) - outer_ends.begin());
    };
    lower_vertices = rank(first);

    graph.points.reserve(outer_ends.size() + (last - first));
    for (const Index v : std::span(outer_ends).first(lower_vertices))
      graph.points.push_back(whole.points[v]);
    graph.points.append(Path(whole.points).subspan(first, last - first));
    for (const Index v : std::span(outer_ends).subspan(lower_vertices))
      graph.points.push_back(whole.points[v]);

    const auto renumbered = [&](Index v) {
      if (first <= v && v < last) return lower_vertices + (v - first);
      return rank(v) + (v < first ? 0 : last - first);
    };
    const auto add = [&](const Edge& edge) {
      graph.edges.push_back({renumbered(edge.low), renumbered(edge.high), edge.weight});
    };
    graph.edges.reserve(lower_edges.size() + own_edges.size());
    for (const Index i : lower_edges) add(whole.edges[i]);
    for (const Edge& edge : own_edges) add(edge);
    graph.index_edges();
  }
};

}  // namespace

Meetings find_meetings_in_slab(const PlaneGraph& graph, Index first, Index last,
                               std::size_t enough) {
  const Slab slab(graph, first, last);
  Meetings found = find_meetings(slab.graph, enough);
  found.winding = found.touch_steps = {};
  const auto lower_edges = static_cast<Index>(slab.lower_edges.size());
  const auto restore = [&](Index& edge) {
    edge = edge < lower_edges ? slab.lower_edges[edge]
                              : graph.first_edge[first] + (edge - lower_edges);
  };
  for (auto& [edge, vertex] : found.touches) {
    restore(edge);
    vertex += first - slab.lower_vertices;
  }
  found.touches.erase_if(
      [&](const auto& touch) { return touch.vertex < first || touch.vertex >= last; });
  for (Meetings::Crossing& crossing : found.crossings) {
    restore(crossing.edge);
    restore(crossing.other);
  }
  return found;
}

Meetings find_meetings_in_slabs(const Workers& workers, const PlaneGraph& graph,
                                std::size_t enough) {
  constexpr Index least_vertices = 1 << 13;  // About half a millisecond.
  // Each slab finds the crossings of long edges again, and more would gain the caller little.
  constexpr int most_slabs = 8;
  const std::int64_t count =
      std::min({workers.threads(), most_slabs, graph.size() / least_vertices});
  if (count < 2) return find_meetings(graph, enough);
  std::vector<Meetings> slabs(count);
  workers.for_each(count, [&](std::int64_t i) {
    slabs[i] = find_meetings_in_slab(graph, static_cast<Index>(graph.size() * i / count),
                                     static_cast<Index>(graph.size() * (i + 1) / count), enough);
  });
  for (const Meetings& more : std::span(slabs).subspan(1)) {
    slabs[0].touches.append(more.touches);
    slabs[0].crossings.append(more.crossings);
  }
  // Slabs count some crossings twice, so only one sweep can tell that there are too many.
  if (slabs[0].crossings.size() <= enough) return std::move(slabs[0]);
  slabs.clear();
  return find_meetings(graph, enough);
}

}  // namespace transect::polygon
