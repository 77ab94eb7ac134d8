#include "polygon/wall_mesh.hpp"

#include <algorithm>
#include <string>

#include "polygon/box_about.hpp"
#include "polygon/delaunay.hpp"
#include "polygon/noding.hpp"
#include "polygon/triangle_sweep.hpp"
#include "runtime/interrupt.hpp"
#include "transect/error.hpp"

namespace transect::polygon {
namespace {

PlaneGraph graph_of(WallSpan walls, const Box& bounds) {
  const auto [x0, y0, x1, y1] = bounds;
  Array<Vertex> ends{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}};
  ends.reserve(4 + 2 * walls.size());
  for (const auto& [start, end] : walls) {
    if (start == end) continue;  // It casts no shadow that has an area.
    ends.push_back(start);
    ends.push_back(end);
  }
  PlaneGraph graph;
  graph.has_walls = true;
  GraphBuilder builder;
  builder.start(ends, graph);
  builder.connect_path(0, 4, true, 1);
  for (std::size_t i = 4; i < ends.size(); i += 2) builder.connect(i, i + 1, 0);
  builder.finish(graph);
  graph.merge_repeated_edges();
  return graph;
}

}  // namespace

WallMesh::WallMesh(WallSpan walls, const Box& bounds) : extent_(bounds) {
  TriangleSweep sweep;
  try {
    graph_ = graph_of(walls, bounds);
    if (!sweep.run(graph_, mesh_)) {
      node_edges(graph_);
      check_interrupt();
      if (!sweep.run(graph_, mesh_)) throw Error("internal fault: walls still meet after noding");
      extent_ = box_about(mesh_.origin, [&](Index v) { return point(v); });
    }
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("the map of walls ") + error.what());
  }
  check_interrupt();
  // Any triangles give the same regions, but a line of sight crosses fewer Delaunay ones.
  constexpr std::size_t flips_per_vertex = 16;
  Flipper(graph_.points, mesh_).settle_all(flips_per_vertex * graph_.points.size());
}

bool WallMesh::is_whole(const Segment<double>& wall) const {
  const auto before = [](const Vertex& p, const Vertex& q) { return sweeps_before(p, q); };
  const auto ends = std::minmax(wall.start, wall.end, before);
  const Vertex* low = std::ranges::lower_bound(graph_.points, ends.first, before);
  if (low == graph_.points.end() || *low != ends.first) return false;
  const Index* first = &graph_.first_edge[low - graph_.points.begin()];
  return std::any_of(graph_.edges.begin() + first[0], graph_.edges.begin() + first[1],
                     [&](const Edge& edge) { return point(edge.high) == ends.second; });
}

}  // namespace transect::polygon
