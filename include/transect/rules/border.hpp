#pragma once

#include "transect/rules/cell.hpp"

// The border is where the cells that count end: at the edge of the grid, at voids and at the cuts
// between tiles. Polygons are closed along it, going round with those cells on the left.
namespace transect::rules {

/// A side of a cell that has none across it. Ordered by row, then side, then column.
using BorderKey = std::uint64_t;

TRANSECT_RULE BorderKey border_key(GridPoint cell, unsigned side) {
  return (cell / next_row * 4 + side) * next_row + cell % next_row;
}
TRANSECT_RULE unsigned side_of(BorderKey key) { return key / next_row % 4; }
TRANSECT_RULE GridPoint cell_of(BorderKey key) {
  return key / next_row / 4 * next_row + key % next_row;
}

/// The same grid edge, as a side of the cell across it.
TRANSECT_RULE BorderKey side_across(BorderKey key) {
  return border_key(cell_of(key) + step_across(side_of(key)), side_of(key) ^ 2);
}

/// The side of a cell towards which the border runs along another.
TRANSECT_RULE unsigned side_ahead(unsigned side, bool mirrored) {
  return (side + (mirrored ? 3 : 1)) % 4;
}

/// The samples at the ends of a side, in the direction of travel.
struct BorderEnds {
  GridPoint from;
  GridPoint to;

  TRANSECT_RULE BorderEnds(BorderKey key, bool mirrored)
      : from(corner_of(cell_of(key), (side_of(key) + (mirrored ? 1 : 0)) % 4)),
        to(corner_of(cell_of(key), (side_of(key) + (mirrored ? 0 : 1)) % 4)) {}
};

/// The levels that cross a side cut it into arcs, each of which bounds one band. A band is numbered
/// by the rank of its samples.
struct BorderSide {
  BorderKey key;
  std::int32_t from_rank;
  std::int32_t to_rank;
  Point<double> end;  ///< In output coordinates.
  /// So many sides after it may be left out of a list: they go straight on, and no level crosses
  /// them.
  std::int32_t skipped = 0;
  /// 1 if its end is a vertex even where the border goes straight on, as on a curvilinear grid.
  std::int32_t bends = 0;

  /// Of the side so many steps straight on.
  [[nodiscard]] TRANSECT_RULE BorderKey key_after(std::int64_t steps, bool mirrored) const {
    const GridPoint step = step_across(side_ahead(side_of(key), mirrored));
    return border_key(cell_of(key) + static_cast<GridPoint>(steps) * step, side_of(key));
  }
  [[nodiscard]] TRANSECT_RULE bool rises() const { return to_rank > from_rank; }
  [[nodiscard]] TRANSECT_RULE LevelRange levels() const {
    return levels_between(from_rank, to_rank);
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t band(std::int32_t arc) const {
    return rises() ? from_rank + arc : from_rank - arc;
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t arc_before(std::int32_t level) const {
    return rises() ? level - from_rank : from_rank - 1 - level;
  }
};

/// Where the border can go on from a side. If it can turn both ways it turns left, which keeps
/// apart two cells that meet only at a corner.
struct BorderTurns {
  BorderKey left;
  BorderKey straight;
  BorderKey right;
  /// After a left turn: the side that ends at the same sample, if such a cell is there.
  BorderKey facing;

  TRANSECT_RULE BorderTurns(BorderKey key, bool mirrored) {
    const unsigned side = side_of(key);
    const unsigned ahead = side_ahead(side, mirrored);
    const GridPoint next = cell_of(key) + step_across(ahead);
    left = border_key(cell_of(key), ahead);
    straight = border_key(next, side);
    right = border_key(next + step_across(side), ahead ^ 2);
    facing = border_key(next + step_across(side), side ^ 2);
  }
};

/// Separate grids side by side in one: the rasters of a stack, or tiles, each with its own copy of
/// the samples on a seam. The cells between two panes do not count.
struct Panes {
  std::int32_t rows = 0x7fffffff;  ///< Of samples in a pane.
  std::int32_t columns = 0x7fffffff;
  std::int32_t across = 1;  ///< Panes in a row.

  [[nodiscard]] TRANSECT_RULE std::uint64_t of(GridPoint sample) const {
    return static_cast<std::uint64_t>(row_of(sample) / rows) * across + column_of(sample) / columns;
  }
};

}  // namespace transect::rules
