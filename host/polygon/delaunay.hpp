#pragma once

#include <cstddef>

#include "polygon/mesh.hpp"

namespace transect::polygon {

/// Lawson's flips ("Software for C1 surface interpolation"). Edges without an opposite stay.
class Flipper {
 public:
  Flipper(Path points, Mesh& mesh) : points_(points), mesh_(mesh) {}

  /// Swaps a diagonal for the other one of its quadrilateral, and queues the four sides.
  void flip(Index h);
  void queue(Index h) { pending_.push_back(h); }
  /// Flips until the queued edges and all that they affect are locally Delaunay.
  void settle_queued();
  /// The same for all edges. Gives up, returning false, after `limit` flips.
  bool settle_all(std::size_t limit);

 private:
  [[nodiscard]] bool wants_flip(Index h) const;
  void settle_one();

  Path points_;
  Mesh& mesh_;
  Array<Index> pending_;
  std::size_t flips_ = 0;
};

/// Makes a mesh the constrained Delaunay triangulation of its region.
void make_delaunay(Path points, Mesh& mesh);

/// The same from scratch, by inserting the vertices and then the boundary edges. It is slower than
/// flipping on most shapes, but not quadratic on long thin ones. The mesh has no walls.
void rebuild_delaunay(Path points, Mesh& mesh);

}  // namespace transect::polygon
