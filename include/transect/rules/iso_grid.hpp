#pragma once

#include "transect/rules/border.hpp"

namespace transect::rules {

/// The samples along one axis of a grid that is cut into tiles, each being one of its `Panes`.
struct TiledAxis {
  std::int32_t tile_cells;
  std::int32_t samples;

  [[nodiscard]] TRANSECT_RULE std::int32_t tile(std::int32_t i) const {
    return i <= tile_cells ? 0 : i / (tile_cells + 1);  // Without tiles, no division.
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t offset(std::int32_t i) const {
    return i - tile(i) * (tile_cells + 1);
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t tiles() const { return tile(samples - 1) + 1; }
  [[nodiscard]] TRANSECT_RULE std::int32_t cells() const { return samples - tiles(); }
  /// The sample at an offset in a tile, or the last one.
  [[nodiscard]] TRANSECT_RULE std::int32_t at(std::int32_t in_tile, std::int32_t by) const {
    return lesser(in_tile * (tile_cells + 1) + by, samples - 1);
  }
  [[nodiscard]] TRANSECT_RULE bool starts_cell(std::int32_t i) const {
    return i >= 0 && i < samples - 1 && offset(i) != tile_cells;
  }
  [[nodiscard]] TRANSECT_RULE bool on_border(std::int32_t i) const {
    return i < samples && !(starts_cell(i - 1) && starts_cell(i));
  }
};

/// One axis of the grid on which an iso function is traced.
struct IsoAxis {
  double low;
  double high;
  double step;              ///< Of the fine grid.
  std::int32_t all_cells;   ///< Fine cells from `low` to `high`.
  std::int32_t first_tile;  ///< Of those being traced.
  int halvings;
  TiledAxis fine;
  TiledAxis coarse;

  /// A fine sample's number in the whole grid, without tiles.
  [[nodiscard]] TRANSECT_RULE std::int32_t index(std::int32_t i) const {
    return first_tile * fine.tile_cells + i - fine.tile(i);
  }
  [[nodiscard]] TRANSECT_RULE double position(std::int32_t i) const {
    return index(i) == all_cells ? high : low + index(i) * step;
  }
  [[nodiscard]] TRANSECT_RULE bool on_seam(std::int32_t i) const {
    return fine.on_border(i) && index(i) != 0 && index(i) != all_cells;
  }

  [[nodiscard]] TRANSECT_RULE std::int32_t fine_of(std::int32_t i) const {
    return fine.at(coarse.tile(i), coarse.offset(i) << halvings);
  }
  /// The last coarse sample at or before a fine one.
  [[nodiscard]] TRANSECT_RULE std::int32_t coarse_of(std::int32_t i) const {
    if (i == fine.samples - 1) return coarse.samples - 1;
    return coarse.at(fine.tile(i), fine.offset(i) >> halvings);
  }
};

/// Grid points and edges are those of the fine grid, unless they are called coarse.
struct IsoGrid {
  IsoAxis x;
  IsoAxis y;
  int refine;

  [[nodiscard]] TRANSECT_RULE Point<double> position(GridPoint sample) const {
    return {x.position(column_of(sample)), y.position(row_of(sample))};
  }
  [[nodiscard]] TRANSECT_RULE Point<double> centre(GridPoint cell) const {
    Point<double> low = position(cell);
    Point<double> high = position(cell + next_row + 1);
    return {low.x + 0.5 * (high.x - low.x), low.y + 0.5 * (high.y - low.y)};
  }
  [[nodiscard]] TRANSECT_RULE bool has_cell(GridPoint cell) const {
    return x.fine.starts_cell(column_of(cell)) && y.fine.starts_cell(row_of(cell));
  }
  [[nodiscard]] TRANSECT_RULE bool on_seam(GridPoint sample) const {
    return x.on_seam(column_of(sample)) || y.on_seam(row_of(sample));
  }
  [[nodiscard]] TRANSECT_RULE GridPoint fine_of(GridPoint coarse) const {
    return grid_point(y.fine_of(row_of(coarse)), x.fine_of(column_of(coarse)));
  }

  /// The coarse edge that holds an edge, or `no_point`.
  [[nodiscard]] TRANSECT_RULE GridEdge coarse_edge(GridEdge edge) const {
    const GridPoint start = start_of(edge);
    const GridPoint coarse = grid_point(y.coarse_of(row_of(start)), x.coarse_of(column_of(start)));
    const GridPoint corner = fine_of(coarse);
    const bool on_line =
        runs_down(edge) ? column_of(corner) == column_of(start) : row_of(corner) == row_of(start);
    return on_line ? 2 * coarse + (edge & 1) : no_point;
  }

  [[nodiscard]] TRANSECT_RULE Panes panes() const {
    return {y.fine.tile_cells + 1, x.fine.tile_cells + 1, x.fine.tiles()};
  }
};

}  // namespace transect::rules
