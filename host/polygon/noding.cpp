#include "polygon/noding.hpp"

#include <optional>

#include "polygon/meetings.hpp"
#include "polygon/snap_rounding.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {
namespace {

Meetings tidy_and_search(PlaneGraph& graph, std::size_t enough = vertex_limit) {
  graph.merge_repeated_edges();
  if (!graph.has_walls) graph.drop_weightless_edges();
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
    reroute(graph, {graph.points, stops_at(graph, round == 0 ? first : later)});
    later = tidy_and_search(graph, tolerable);
    if (later.empty()) return std::move(later.winding);
  }
  return std::nullopt;
}

// Snapping leaves no crossing, and splitting at touches moves nothing, so the loop runs at most
// twice.
Array<int> node_edges(PlaneGraph& graph, Meetings meetings) {
  for (; !meetings.empty(); meetings = tidy_and_search(graph)) {
    PlaneGraph attempt = graph;
    if (auto winding = split_at_nearest(attempt, meetings)) {
      graph = std::move(attempt);
      return std::move(*winding);
    }
    reroute(graph, snap_round(graph, meetings));
  }
  return std::move(meetings.winding);
}

int boundary_weight(int winding_on_right, int weight, Inside rule) {
  return is_inside(winding_on_right + weight, rule) - is_inside(winding_on_right, rule);
}

bool has_only_closed_paths(const PlaneGraph& graph) {
  Array<int> inflow(graph.points.size(), 0);
  for (const auto [low, high, weight] : graph.edges) {
    inflow[low] -= weight;
    inflow[high] += weight;
  }
  return std::ranges::all_of(inflow, [](int flow) { return flow == 0; });
}

/// Replaces the edges by their stretches on the region's boundary, so that the crossings within the
/// region need no noding. It fails if crossings a rounding apart were taken in orders that clash.
bool trim_to_boundary(PlaneGraph& graph, const Meetings& meetings, Inside rule) {
  const Array<Detours::Stop> stops = in_order_along_edges(graph, stops_at(graph, meetings));
  const Detours::Stop* stop = stops.begin();
  Array<Vertex> points;
  Array<Edge> stretches;
  Array<Index> place_of(graph.points.size(), none);
  const auto add = [&](const Vertex& point, Index& place) {
    if (place != none) return place;
    points.push_back(point);
    return place = static_cast<Index>(points.size() - 1);
  };
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
    check_interrupt_at(i);
    const Edge edge = graph.edges[i];
    int winding = meetings.winding[i];
    const Vertex* from = &graph.points[edge.low];
    Index* from_place = &place_of[edge.low];
    Index stop_place = none;
    for (; stop != stops.end() && stop->edge == i; winding += stop->winding_step, ++stop) {
      Index to_place = none;
      if (const int weight = boundary_weight(winding, edge.weight, rule)) {
        stretches.push_back({add(*from, *from_place), add(stop->point, to_place), weight});
      }
      from = &stop->point;
      stop_place = to_place;
      from_place = &stop_place;
    }
    if (const int weight = boundary_weight(winding, edge.weight, rule)) {
      stretches.push_back(
          {add(*from, *from_place), add(graph.points[edge.high], place_of[edge.high]), weight});
    }
  }
  PlaneGraph trimmed;
  GraphBuilder builder;
  builder.start(points, trimmed);
  for (const auto [from, to, weight] : stretches) builder.connect(from, to, weight);
  builder.finish(trimmed);
  if (!has_only_closed_paths(trimmed)) return false;
  graph = std::move(trimmed);
  return true;
}

}  // namespace

Array<int> node_edges(PlaneGraph& graph) { return node_edges(graph, tidy_and_search(graph)); }

void reduce_to_boundary(PlaneGraph& graph, Inside rule) {
  Meetings meetings = tidy_and_search(graph);
  // Under the even-odd rule, nearly every stretch is on the boundary.
  if (rule != Inside::odd && !meetings.empty() && trim_to_boundary(graph, meetings, rule)) {
    rule = Inside::positive;
    meetings = tidy_and_search(graph);
  }
  const Array<int> winding = node_edges(graph, std::move(meetings));
  for (std::size_t i = 0; i < winding.size(); ++i) {
    int& weight = graph.edges[i].weight;
    weight = boundary_weight(winding[i], weight, rule);
  }
  graph.drop_weightless_edges();
}

}  // namespace transect::polygon
