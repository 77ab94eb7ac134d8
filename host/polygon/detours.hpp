#pragma once

#include "polygon/plane_graph.hpp"

namespace transect::polygon {

/// How the edges of a graph are to be bent.
struct Detours {
  struct Stop {
    Index edge;
    Vertex point;
  };

  Array<Vertex> points;  ///< The new place of each vertex.
  Array<Stop> stops;     ///< In any order.
};

/// Leads each edge through its stops, in their order along it, between the new places of its ends.
void reroute(PlaneGraph& graph, Detours detours);

}  // namespace transect::polygon
