#pragma once

#include "polygon/mesh.hpp"
#include "polygon/plane_graph.hpp"
#include "polygon/sweep_line.hpp"

namespace transect::polygon {

/// Triangulates in one sweep, after Hertel and Mehlhorn, "Fast triangulation of simple polygons".
/// Edges of odd weight bound the region. Those of even weight are walls within it.
class TriangleSweep {
 public:
  /// Returns false, leaving no usable mesh, if edges meet anywhere but at common ends. Checking
  /// each vertex against its neighbours on the sweep line is enough to find that out: every
  /// trapezoid then has its sides in order at both ends. Reorders each vertex's rising edges.
  bool run(PlaneGraph& graph, Mesh& mesh);

 private:
  /// A vertex on the front between the triangles so far and what is left of the region.
  struct Corner {
    Index vertex;
    Index left;
    Index right;
    Index behind;  ///< What lies below the side to the right: a half-edge, `none` or a promise.
  };
  /// The front between two neighbouring edges. It bulges upwards, and `peak` was swept last.
  struct Front {
    Index leftmost = none;
    Index rightmost = none;
    Index peak = none;

    [[nodiscard]] bool inside() const { return peak != none; }
  };
  /// An edge on the sweep line, with the front to its right.
  struct Side {
    Index low;
    Index high;
    Front front;
  };
  /// The edges on the sweep line that end at a vertex.
  struct Arrivals {
    Index count = 0;
    Index slot = none;  ///< Of one of them.
  };
  static constexpr Index rim = SweepLine<Side>::rim;

  bool pass(Index v, const Edge& rising);
  bool turn(Index v, std::span<Edge> rising);
  bool order_from_left(Index v, std::span<Edge> rising) const;
  bool lies_between(Index left, Index right, Index v);
  void expect(Index slot, Index high);

  void extend_left(Front& front, Index v, Index behind = none);
  void extend_right(Front& front, Index v, Index behind = none);
  Front split(Front& front, Index v);
  void merge(Front& left, const Front& right);
  Index add_triangle(Index a, Index b, Index c);
  void attach(Index half_edge, Index behind);
  Index add_corner(const Corner& corner);
  void drop_corner(Index corner);

  const Vertex* points_ = nullptr;
  Mesh* mesh_ = nullptr;
  Index half_edges_ = 0;
  SweepLine<Side> line_;
  Array<Arrivals> arrivals_;
  Array<Corner> corners_;
  Index unused_corner_ = none;
  /// For each diagonal that was drawn before either of its triangles, the half-edge that came
  /// first. Promise i is written as -2 - i.
  Array<Index> promises_;
};

}  // namespace transect::polygon
