#include "polygon/detours.hpp"

#include <algorithm>

#include "polygon/meeting_points.hpp"
#include "runtime/bucket_sort.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {

Array<Detours::Stop> stops_at(const PlaneGraph& graph, const Meetings& meetings) {
  Array<Detours::Stop> stops;
  stops.reserve(meetings.touches.size() + 2 * meetings.crossings.size());
  for (std::size_t i = 0; i < meetings.touches.size(); ++i) {
    const auto [edge, vertex] = meetings.touches[i];
    stops.push_back({edge, meetings.touch_steps[i], graph.points[vertex]});
  }
  for (const auto& [edge, other, point] : meetings.crossings) {
    stops.push_back({edge, -graph.edges[other].weight, point.rounded});
    stops.push_back({other, graph.edges[edge].weight, point.rounded});
  }
  return stops;
}

Array<Detours::Stop> in_order_along_edges(const PlaneGraph& graph,
                                          const Array<Detours::Stop>& stops) {
  Array<Index> ends(graph.edges.size(), 0);
  Array<Detours::Stop> sorted;
  sorted.resize(stops.size());
  distribute([&](std::size_t i) { return stops[i]; },
             [](const Detours::Stop& stop) { return stop.edge; }, ends, std::span(sorted));

  for (Detours::Stop* first = sorted.begin(); first != sorted.end();) {
    check_interrupt_at(first->edge);
    Detours::Stop* const last = sorted.begin() + ends[first->edge];
    const auto place = place_along(graph.segment(first->edge));
    std::ranges::sort(std::exchange(first, last), last, {},
                      [&](const Detours::Stop& stop) { return place(stop.point); });
  }
  return sorted;
}

void reroute(PlaneGraph& graph, Detours detours) {
  detours.stops = in_order_along_edges(graph, detours.stops);
  Array<Vertex>& points = detours.points;
  const std::size_t first_stop = points.size();
  for (const Detours::Stop& stop : detours.stops) points.push_back(stop.point);

  GraphBuilder builder;
  builder.start(points, graph);
  std::size_t stop = 0;
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
    check_interrupt_at(i);
    const Edge& edge = graph.edges[i];
    std::size_t from = edge.low;
    for (; stop < detours.stops.size() && detours.stops[stop].edge == i; ++stop) {
      builder.connect(from, first_stop + stop, edge.weight);
      from = first_stop + stop;
    }
    builder.connect(from, edge.high, edge.weight);
  }
  builder.finish(graph);
}

}  // namespace transect::polygon
