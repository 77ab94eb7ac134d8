#pragma once

#include "transect/rules/chain.hpp"
#include "transect/rules/nudged_point.hpp"
#include "transect/rules/segment_probes.hpp"
#include "transect/rules/walk.hpp"

// Whether a segment has a point in the interior of a union of polygons. The interior is open, so
// it then has a whole stretch with a filled face on each side. Such a stretch begins at the
// segment's start, at a vertex, or where an edge crosses, so only those places need a test.
namespace transect::rules {

template <int Width>
struct Obstacles {
  Tree<double, Width> tree;  ///< Over the chains' boxes.
  Chains chains;
  LocationTree regions;

  /// For a valid segment, which may be a point.
  [[nodiscard]] TRANSECT_RULE bool block(const Segment<double>& path) const {
    if (path.start == path.end) return surround(path.start);
    if (are_beside({path, path.start})) return true;
    bool is_blocked = false;
    query(tree, SegmentProbe<double>(path, 0), [&](std::uint32_t chain, const auto& /*walk*/) {
      is_blocked = begin_along(chains[chain], path);
      return !is_blocked;
    });
    return is_blocked;
  }

 private:
  /// Whether the faces on both sides of a path are filled, just after a point.
  [[nodiscard]] TRANSECT_RARE bool are_beside(NudgedPoint point) const {
    for (int side = 0; side < 2; ++side) {
      if (!regions.covers_point(point)) return false;
      if (!point.side_has_mattered()) break;
      point.move_to_right();
    }
    return true;
  }

  /// Whether a blocked stretch begins at a chain. Its first vertex is the last of another.
  [[nodiscard]] TRANSECT_RULE bool begin_along(const ChainView& chain,
                                               const Segment<double>& path) const {
    const auto are_opposite = [](double one, double other) {
      return ((one < 0) & (other > 0)) | ((one > 0) & (other < 0));
    };
    const auto side_of = [](const Segment<double>& line, const Point<double>& point) {
      return (point == line.start) | (point == line.end) ? 0
                                                         : orientation(line.start, line.end, point);
    };
    double side = side_of(path, chain.vertices[0]);
    for (int i = 0; i < chain.edges; ++i) {
      const Segment<double> edge = chain.edge(i);
      const double before = side;
      side = side_of(path, edge.end);
      if (side == 0) {
        const bool is_between = !(edge.end == path.start) && !(edge.end == path.end) &&
                                boxes_meet(rising(path), {edge.end, edge.end});
        if (is_between && are_beside({path, edge.end})) return true;
      } else if (are_opposite(before, side) &&
                 are_opposite(side_of(edge, path.start), side_of(edge, path.end))) {
        if (are_beside({path, edge})) return true;
      }
    }
    return false;
  }

  /// Whether every face at a point is filled. Each lies beside an edge that leaves the point, if
  /// any does.
  [[nodiscard]] TRANSECT_RARE bool surround(Point<double> point) const {
    const auto are_towards = [&](const Point<double>& other) {
      return other == point || are_beside({{point, other}, point});
    };
    bool is_inside = are_towards({point.x == 0 ? 1.0 : 0.0, point.y});
    if (!is_inside) return false;
    const Segment<double> spot{point, point};
    query(tree, SegmentProbe<double>(spot, 0), [&](std::uint32_t number, const auto& /*walk*/) {
      const ChainView chain = chains[number];
      for (int i = 0; i < chain.edges && is_inside; ++i) {
        const Segment<double> edge = chain.edge(i);
        if (boxes_meet(rising(edge), spot) && orientation(edge.start, edge.end, point) == 0) {
          is_inside = are_towards(edge.start) && are_towards(edge.end);
        }
      }
      return is_inside;
    });
    return is_inside;
  }
};

}  // namespace transect::rules
