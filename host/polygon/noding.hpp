#pragma once

#include "polygon/plane_graph.hpp"
#include "transect/rules/winding.hpp"

namespace transect::polygon {

/// Splits edges until they meet only at common ends, merges those that coincide and drops those
/// whose weights cancel. Returns the winding number to the right of each edge.
Array<int> node_edges(PlaneGraph& graph);

/// Which winding numbers are inside. The last three are for two operands, each of which holds the
/// points where its own winding number is positive.
enum class Inside : std::uint8_t { odd, non_zero, positive, both, first_only, either_only };

/// The weight of a second operand's rings. That leaves the first's winding number room to be off by
/// 3 from 0, as it can be by 1 where rounding turns a sliver over.
inline constexpr int second_weight = 8;

inline Inside inside_of(Fill fill) {
  return fill == Fill::even_odd ? Inside::odd : Inside::non_zero;
}

inline bool is_inside(int winding, Inside rule) {
  if (rule == Inside::positive) return winding > 0;
  if (rule < Inside::positive) return rules::is_filled(winding, rule == Inside::odd);
  const bool first = ((winding + second_weight / 2) & (second_weight - 1)) > second_weight / 2;
  const bool second = winding >= second_weight / 2;
  return rule == Inside::either_only ? first != second : first && second == (rule == Inside::both);
}

/// Nodes a graph of closed rings and keeps the region's boundary, with winding number 1 inside.
void reduce_to_boundary(PlaneGraph& graph, Inside rule);

}  // namespace transect::polygon
