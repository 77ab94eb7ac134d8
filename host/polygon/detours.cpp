#include "polygon/detours.hpp"

#include <algorithm>
#include <cmath>

namespace transect::polygon {

void reroute(PlaneGraph& graph, Detours detours) {
  std::ranges::sort(detours.stops, [&](const Detours::Stop& a, const Detours::Stop& b) {
    if (a.edge != b.edge) return a.edge < b.edge;
    const auto [low, high] = graph.segment(a.edge);
    const double heading = high.x < low.x ? -1 : 1;
    const bool steep = high.y - low.y > std::fabs(high.x - low.x);
    const auto progress = [&](const Vertex& p) {
      return steep ? std::pair(p.y, heading * p.x) : std::pair(heading * p.x, p.y);
    };
    return progress(a.point) < progress(b.point);
  });
  Array<Vertex>& points = detours.points;
  const std::size_t first_stop = points.size();
  for (const Detours::Stop& stop : detours.stops) points.push_back(stop.point);

  GraphBuilder builder;
  builder.start(points, graph);
  std::size_t stop = 0;
  for (Index i = 0; i < std::ssize(graph.edges); ++i) {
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
