#pragma once

#include "transect/rules/crossing_estimate.hpp"
#include "transect/rules/fraction.hpp"
#include "transect/rules/location_tree.hpp"

namespace transect::rules {

/// A point of a path, moved infinitely little along it, and then infinitely less to one side
/// (Edelsbrunner and Mücke, "Simulation of Simplicity"). It lies on no edge, so a `LocationTree`
/// tells whether the face on that side of the path is filled. The path is valid, and has a length.
class NudgedPoint {
 public:
  Point<double> point;  ///< Before it was moved; rounded if it is a crossing.

  /// At a valid point of the path. It starts on the left.
  TRANSECT_RULE NudgedPoint(const Segment<double>& path, const Point<double>& at)
      : point(at), path_(path), edge_(path), excess_{0, 0} {}

  /// Where an edge crosses the path.
  TRANSECT_RULE NudgedPoint(const Segment<double>& path, const Segment<double>& edge)
      : path_(path), edge_(edge) {
    const CrossingPoint crossing = crossing_of(path, edge);
    point = crossing.rounded;
    excess_ = crossing.excess;
  }

  TRANSECT_RULE void move_to_right() { side_ = -1; }
  /// Whether any answer so far would have been another on the other side.
  [[nodiscard]] TRANSECT_RULE bool side_has_mattered() const { return side_has_mattered_; }

  [[nodiscard]] TRANSECT_RULE bool is_beyond(CellLink::Kind axis, double at) const {
    const double own = axis == CellLink::split_x ? point.x : point.y;
    if (own != at) return own > at;
    const int excess = axis == CellLink::split_x ? excess_.x : excess_.y;
    if (excess != 0) return excess > 0;
    const Point<double> step{path_.end.x - path_.start.x, path_.end.y - path_.start.y};
    const double ahead = axis == CellLink::split_x ? step.x : step.y;
    if (ahead != 0) return ahead > 0;
    return sideways(axis == CellLink::split_x ? -step.y : step.x) > 0;
  }

  [[nodiscard]] TRANSECT_RULE bool is_within(const Box& box) const {
    return is_beyond(CellLink::split_x, box.x0) && !is_beyond(CellLink::split_x, box.x1) &&
           is_beyond(CellLink::split_y, box.y0) && !is_beyond(CellLink::split_y, box.y1);
  }

  [[nodiscard]] TRANSECT_RULE bool is_after(const Point<double>& vertex) const {
    return is_beyond(CellLink::split_y, vertex.y);
  }

  TRANSECT_RULE void add_edge(Enclosure& sum, const Point<double>& from,
                              const Point<double>& to) const {
    const bool rises = is_after(from);
    if (rises == is_after(to)) return;
    double side = side_before_moving(from, to);
    if (side == 0) side = turn_to_path(from, to);
    // The edge is on the path's line, and neither is level.
    if (side == 0) side = sideways(rises == (path_.start.y < path_.end.y) ? 1 : -1);
    if ((side > 0) == rises) sum.winding += rises ? 1 : -1;
  }

 private:
  /// A number that is right for the left side.
  [[nodiscard]] TRANSECT_RULE double sideways(double on_left) const {
    side_has_mattered_ = true;
    return on_left * side_;
  }

  [[nodiscard]] TRANSECT_RULE double turn_to_path(const Point<double>& from,
                                                  const Point<double>& to) const {
    Rough<double> quick = quick_cross(from, to, path_.start, path_.end);
    return quick.sign_known() ? quick.value : exact_cross(from, to, path_.start, path_.end);
  }

  /// A number with the sign of the turn from an edge to the true point.
  [[nodiscard]] TRANSECT_RULE double side_before_moving(const Point<double>& from,
                                                        const Point<double>& to) const {
    if ((excess_.x == 0) & (excess_.y == 0)) return orientation(from, to, point);
    if (((from == edge_.start) & (to == edge_.end)) | ((from == edge_.end) & (to == edge_.start))) {
      return 0;
    }
    // Twice what the roundings of the cross product and an ulp of the point can make.
    Rough<double> quick = quick_cross(from, to, from, point);
    const double doubt = 8 * roundoff<double> * std::fabs(quick.sum) +
                         2 * (std::fabs(to.x - from.x) * spacing_at(point.y) +
                              std::fabs(to.y - from.y) * spacing_at(point.x));
    if (std::fabs(quick.value) > doubt) return quick.value;
    const double turn = turn_to_path(from, to);
    if (turn == 0) return orientation(from, to, path_.start);
    return turn * order_of_crossings(path_, edge_, {from, to});
  }

  static TRANSECT_RARE int order_of_crossings(Segment<double> path, Segment<double> one,
                                              Segment<double> other) {
    return compare(Fraction(path, one.start, {one.start, one.end}),
                   Fraction(path, other.start, {other.start, other.end}));
  }

  Segment<double> path_;
  Segment<double> edge_;  ///< That crosses the path here, if the point is rounded.
  Point<int> excess_;
  int side_ = 1;
  mutable bool side_has_mattered_ = false;
};

}  // namespace transect::rules
