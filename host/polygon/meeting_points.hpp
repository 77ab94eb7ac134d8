#pragma once

#include <cmath>

#include "polygon/rings.hpp"

// Points at which edges meet.
namespace transect::polygon {

/// `==` without a jump.
inline bool same_place(const Vertex& p, const Vertex& q) { return (p.x == q.x) & (p.y == q.y); }

/// For a point on the edge's line that is not one of its ends: whether it is on the edge.
inline bool lies_between(const Segment<double>& edge, const Vertex& p) {
  return sweeps_before(edge.start, p) != sweeps_before(edge.end, p);
}

/// A function that gives the order of points along an edge, if they are at most rounded off it.
inline auto place_along(const Segment<double>& edge) {
  const Vertex step{edge.end.x - edge.start.x, edge.end.y - edge.start.y};
  return [heading = Vertex{step.x < 0 ? -1.0 : 1.0, step.y < 0 ? -1.0 : 1.0},
          steep = std::fabs(step.y) > std::fabs(step.x)](const Vertex& p) {
    const Vertex ahead{heading.x * p.x, heading.y * p.y};
    return steep ? std::pair(ahead.y, ahead.x) : std::pair(ahead.x, ahead.y);
  };
}

/// The float64 nearest to where two edges cross, whatever their order and directions.
Vertex rounded_crossing(Segment<double> a, Segment<double> b);

}  // namespace transect::polygon
