#pragma once

#include <array>
#include <optional>

#include "polygon/rings.hpp"
#include "transect/rules/location_tree.hpp"

// One cell of a `rules::LocationTree`: dividing it in two, or making it a leaf.
namespace transect::polygon {

/// A `rules::EdgeRun` with its polygon. The sum of `winding` over a polygon's runs in a cell is the
/// `winding` of its `rules::Border`.
struct PolygonRun {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t polygon;
  std::int32_t winding;
};

struct Cell {
  Box box;
  Array<PolygonRun> runs;  ///< By polygon. They hold every edge that touches the box.
  std::size_t edges;
  std::size_t borders;          ///< How many polygons the runs belong to.
  Array<std::uint32_t> covers;  ///< The polygons that hold all of it, but not all of its parent.
};

struct Divider {
  rules::CellLink::Kind axis;
  double at;
};

/// A line through the cell that leaves about half of its edges on each side, and cuts few. Nothing
/// if the cell is too narrow. The cell has an edge.
[[nodiscard]] std::optional<Divider> choose_divider(const Vertex* vertices, const Cell& cell);

/// Overwrites the halves, the lower one first.
void divide(const Vertex* vertices, bool even_odd, const Cell& cell, Divider divider,
            std::array<Cell, 2>& halves);

/// For all the runs that one polygon has in a cell. Leaves `first_run` to the caller.
[[nodiscard]] rules::Border border_of(const Vertex* vertices, bool even_odd, const Box& cell,
                                      std::span<const PolygonRun> runs);

}  // namespace transect::polygon
