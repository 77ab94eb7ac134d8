#pragma once

#include "polygon/noding.hpp"
#include "polygon/triangle_sweep.hpp"

namespace transect::polygon {

/// The region of one polygon after another, as a triangle mesh, from which everything else is read.
class Interior {
 public:
  /// Each ring has the weight 1 unless there are `weights`.
  void load(const Rings& rings, Inside rule, std::span<const int> weights = {});
  /// Cuts the mesh along an open path. The region is then fit only to be read.
  void add_wall(Path wall);

  [[nodiscard]] Array<Vertex>& points() { return graph_.points; }
  [[nodiscard]] Mesh& mesh() { return mesh_; }
  [[nodiscard]] double area() const;

 private:
  void triangulate_noded();

  GraphBuilder builder_;
  PlaneGraph graph_;
  TriangleSweep sweep_;
  Mesh mesh_;
};

}  // namespace transect::polygon
