#pragma once

#include "polygon/plane_graph.hpp"
#include "transect/rules/winding.hpp"

namespace transect::polygon {

/// Splits edges until they meet only at common ends, merges those that coincide and drops those
/// whose weights cancel. Returns the winding number to the right of each edge.
Array<int> node_edges(PlaneGraph& graph);

/// Which winding numbers are inside.
enum class Inside : std::uint8_t { odd, non_zero, positive };

inline Inside inside_of(Fill fill) {
  return fill == Fill::even_odd ? Inside::odd : Inside::non_zero;
}

inline bool is_inside(int winding, Inside rule) {
  return rule == Inside::positive ? winding > 0 : rules::is_filled(winding, rule == Inside::odd);
}

/// Nodes a graph of closed rings and keeps the region's boundary, with winding number 1 inside.
void reduce_to_boundary(PlaneGraph& graph, Inside rule);

}  // namespace transect::polygon
