#include "polygon/noding.hpp"

#include <optional>

#include "polygon/meetings.hpp"
#include "polygon/snap_rounding.hpp"

namespace transect::polygon {
namespace {

Detours through_meetings(const PlaneGraph& graph, const Meetings& meetings) {
  Detours detours{graph.points, {}};
  for (const auto& [edge, vertex] : meetings.touches) {
    detours.stops.push_back({edge, graph.points[vertex]});
  }
  for (const auto& [edge, other, point] : meetings.crossings) {
    detours.stops.push_back({edge, point.rounded});
    detours.stops.push_back({other, point.rounded});
  }
  return detours;
}

Meetings tidy_and_search(PlaneGraph& graph, std::size_t enough = vertex_limit) {
  graph.merge_repeated_edges();
  graph.drop_weightless_edges();
  return find_meetings(graph, enough);
}

/// Splits edges at the float64 nearest to each crossing. That moves no vertex, but it bends edges
/// and so can make new crossings. Nearly always they are gone after a round or two, but in a bundle
/// of nearly parallel edges they multiply; then this gives up.
std::optional<Array<int>> split_at_nearest(PlaneGraph& graph, const Meetings& first) {
  constexpr int rounds = 4;
  const std::size_t tolerable = first.crossings.size() / 4 + 16;
  Meetings later;
  for (int round = 0; round < rounds && later.crossings.size() <= tolerable; ++round) {
    reroute(graph, through_meetings(graph, round == 0 ? first : later));
    later = tidy_and_search(graph, tolerable);
    if (later.empty()) return std::move(later.winding);
  }
  return std::nullopt;
}

}  // namespace

// Snapping leaves no crossing, and splitting at touches moves nothing, so the loop runs at most
// twice.
Array<int> node_edges(PlaneGraph& graph) {
  for (;;) {
    Meetings meetings = tidy_and_search(graph);
    if (meetings.empty()) return std::move(meetings.winding);
    PlaneGraph attempt = graph;
    if (auto winding = split_at_nearest(attempt, meetings)) {
      graph = std::move(attempt);
      return std::move(*winding);
    }
    reroute(graph, snap_round(graph, meetings));
  }
}

void reduce_to_boundary(PlaneGraph& graph, Inside rule) {
  const Array<int> winding = node_edges(graph);
  for (std::size_t i = 0; i < winding.size(); ++i) {
    int& weight = graph.edges[i].weight;
    weight = is_inside(winding[i] + weight, rule) - is_inside(winding[i], rule);
  }
  graph.drop_weightless_edges();
}

}  // namespace transect::polygon
