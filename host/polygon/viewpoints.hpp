#pragma once

#include "polygon/point_tree.hpp"
#include "polygon/wall_mesh.hpp"

namespace transect::polygon {

/// A point's place in a `WallMesh`.
struct Viewpoint {
  Vertex eye;
  Index triangle = none;  ///< One that holds it; `none` if it sees nothing.
};

/// Whether a segment has a point in a box.
[[nodiscard]] bool meets(const Segment<double>& segment, const Box& box);

/// The box with a margin on every side.
[[nodiscard]] inline Box grown(const Box& box, double margin) {
  return {box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin};
}

/// The points that look at walls, indexed so that each wall or triangle finds those near it.
class Viewpoints {
 public:
  /// Points outside the bounds are near nothing.
  Viewpoints(const Workers& workers, Path points, const Box& bounds);

  /// The walls that are within `reach` of some point along both axes.
  [[nodiscard]] Array<Segment<double>> walls_near(WallSpan walls, double reach) const;

  /// Each point's place in the mesh of these walls.
  [[nodiscard]] Array<Viewpoint> placed_in(const WallMesh& mesh, WallSpan walls) const;

 private:
  template <class Visit>
  bool any_near(const Segment<double>& wall, double reach, const Visit& visit) const;

  Path points_;
  PointTree tree_;
};

}  // namespace transect::polygon
