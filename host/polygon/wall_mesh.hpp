#pragma once

#include "polygon/mesh.hpp"
#include "polygon/plane_graph.hpp"
#include "transect/box.hpp"

namespace transect::polygon {

using WallSpan = std::span<const Segment<double>>;

/// A triangulation of a box in which walls, and the box's sides, are the edges without an opposite.
/// Walls that cross are bent to a rounded vertex.
class WallMesh {
 public:
  WallMesh(WallSpan walls, const Box& bounds);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Vertex& point(Index vertex) const { return graph_.points[vertex]; }
  /// The vertices at which a half-edge starts and ends.
  [[nodiscard]] Index tail(Index h) const { return mesh_.origin[h]; }
  [[nodiscard]] Index head(Index h) const { return mesh_.origin[Mesh::next(h)]; }
  [[nodiscard]] Segment<double> segment(Index h) const { return {point(tail(h)), point(head(h))}; }
  /// Positive if p is on the side of a half-edge that its triangle is on.
  [[nodiscard]] double side(Index h, const Vertex& p) const {
    return orientation(point(tail(h)), point(head(h)), p);
  }

  /// The box that the triangles cover: the bounds, unless snap rounding has moved them.
  [[nodiscard]] const Box& extent() const { return extent_; }
  /// Whether one of the walls is a single edge, and so has not been bent.
  [[nodiscard]] bool is_whole(const Segment<double>& wall) const;

 private:
  PlaneGraph graph_;
  Mesh mesh_;
  Box extent_;
};

}  // namespace transect::polygon
