#pragma once

#include "polygon/meetings.hpp"

namespace transect::polygon {

/// How the edges of a graph are to be bent.
struct Detours {
  struct Stop {
    Index edge;
    int winding_step;  ///< Of the number on the edge's right. Only a meeting has one.
    Vertex point;
  };

  Array<Vertex> points;  ///< The new place of each vertex.
  Array<Stop> stops;     ///< In any order.
};

/// Stops at each touch, and at the float64 nearest to each crossing.
Array<Detours::Stop> stops_at(const PlaneGraph& graph, const Meetings& meetings);

/// Orders stops by edge, and along each from its lower end.
Array<Detours::Stop> in_order_along_edges(const PlaneGraph& graph,
                                          const Array<Detours::Stop>& stops);

/// Leads each edge through its stops, in their order along it, between the new places of its ends.
void reroute(PlaneGraph& graph, Detours detours);

}  // namespace transect::polygon
