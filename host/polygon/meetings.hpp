#pragma once

#include <compare>

#include "polygon/plane_graph.hpp"
#include "transect/rules/crossing_point.hpp"

namespace transect::polygon {

/// Where the edges of a graph meet, other than at common ends.
struct Meetings {
  /// A vertex in the interior of an edge. Overlaps show as these.
  struct Touch {
    Index edge;
    Index vertex;

    auto operator<=>(const Touch&) const = default;
  };
  /// Two edges that cross where there is no vertex. `edge` comes from the left.
  struct Crossing {
    Index edge;
    Index other;
    rules::CrossingPoint point;
  };

  Array<Touch> touches;
  Array<Crossing> crossings;
  /// The winding number to the right of each edge's lower end.
  Array<int> winding;
  /// For each touch, how that number changes as the edge passes the vertex.
  Array<int> touch_steps;

  [[nodiscard]] bool empty() const { return touches.empty() && crossings.empty(); }
};

/// Exact, in O((edges + meetings) log edges). The graph has no repeated edges. The search
/// breaks off once it has more than `enough` crossings.
Meetings find_meetings(const PlaneGraph& graph, std::size_t enough = vertex_limit);

}  // namespace transect::polygon
