#pragma once

#include "polygon/plane_graph.hpp"
#include "runtime/workers.hpp"

namespace transect::polygon {

/// For each edge, 1 if it meets another, or a lone vertex, other than at a common end. Each edge
/// stops at its first meeting, so this suits a graph whose crossings are too many to list.
Array<std::uint8_t> find_met_edges(const Workers& workers, const PlaneGraph& graph);

}  // namespace transect::polygon
