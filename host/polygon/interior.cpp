#include "polygon/interior.hpp"

#include "polygon/widest.hpp"
#include "transect/error.hpp"

namespace transect::polygon {

void Interior::triangulate_noded() {
  if (!sweep_.run(graph_, mesh_)) throw Error("internal fault: edges still meet after noding");
}

void Interior::load(const Rings& rings, Inside rule, std::span<const int> weights) {
  builder_.build(rings, graph_, weights);
  // Most polygons are valid, and for them one sweep is both the proof and the work.
  if (rule == Inside::odd && sweep_.run(graph_, mesh_)) return;
  reduce_to_boundary(graph_, rule);
  triangulate_noded();
}

void Interior::add_wall(Path wall) {
  Array<Vertex> all = graph_.points;
  all.append(wall);
  builder_.start(all, graph_);
  for (Index h = 0; h < mesh_.half_edges(); ++h) {
    if (mesh_.opposite[h] == none)
      builder_.connect(mesh_.origin[h], mesh_.origin[Mesh::next(h)], 1);
  }
  // An even weight leaves the region as it is, even where the wall runs along the boundary.
  builder_.connect_path(all.size() - wall.size(), wall.size(), false, 2);
  builder_.finish(graph_);
  node_edges(graph_);
  triangulate_noded();
}

double Interior::area() const {
  // Thin triangles lose their area to cancellation in plain arithmetic.
  rules::Unrounded<double> sum{0, 0};
  with_widest_instructions([&] {
    for (Index h = 0; h < mesh_.half_edges(); h += 3) {
      const auto corner = [&](int i) { return graph_.points[mesh_.origin[h + i]]; };
      const auto cross =
          rules::compensated_cross<double>({corner(0), corner(1)}, {corner(0), corner(2)});
      const double twice = cross.accurate_beside(cross.value)
                               ? cross.value
                               : rules::exact_cross(corner(0), corner(1), corner(0), corner(2));
      const auto [head, tail] = rules::exact_sum(sum.head, twice);
      sum = {head, sum.tail + tail};
    }
  });
  return (sum.head + sum.tail) / 2;
}

}  // namespace transect::polygon
