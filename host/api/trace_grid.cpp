#include "api/trace_grid.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "transect/error.hpp"
#include "transect/raster.hpp"
#include "transect/rules/crossing.hpp"

namespace transect::detail {
namespace {

void require(bool holds, const auto&... otherwise) {
  if (holds) return;
  std::ostringstream message;
  (message << ... << otherwise);
  throw InvalidInput(message.str());
}

/// `cells` of them, from the first of a tile on.
rules::TiledAxis tiled(std::int32_t cells, std::int32_t tile_cells) {
  return {tile_cells, cells + (cells - 1) / tile_cells + 1};
}

rules::IsoAxis checked_axis(char name, double low, double high, double cell,
                            const TraceOptions& options, std::optional<std::int32_t> only_tile) {
  require(low < high && std::isfinite(high - low), "the bounds need a finite ", name,
          "0 below a finite ", name, "1");
  require(cell > 0 && std::isfinite(cell), "the cell size in ", name,
          " is not positive and finite");
  const double step = std::ldexp(cell, -options.subdivide);
  require((high - low) / step <= max_raster_side, "the grid has more than ", max_raster_side,
          " cells in ", name);
  // A vertex rounds once to its coordinate, and must then still be well inside its edge.
  const double size = std::max({std::fabs(low), std::fabs(high), rules::smallest_normal<double>});
  const double thinnest = size * (2 * rules::roundoff<double> / rules::rounding_allowance);
  require(std::min(step, high - low) >= 2 * thinnest,
          "float64 coordinates are too coarse for cells so small and so far from the origin in ",
          name);
  // A last cell that is only a rounding error wide joins the one before.
  auto cells = static_cast<std::int32_t>(std::floor((high - low) / step)) + 1;
  while (cells > 1 && high - (low + (cells - 1) * step) < thinnest) --cells;

  const auto coarse_cells = [&](std::int32_t fine) {
    return ((fine - 1) >> options.subdivide) + 1;
  };
  const std::int32_t tile =
      options.tile == 0 ? coarse_cells(cells) : std::min(options.tile, coarse_cells(cells));
  const std::int32_t fine_tile = tile << options.subdivide;
  const std::int32_t tiles = (cells - 1) / fine_tile + 1;
  const std::int32_t first_tile = only_tile.value_or(0);
  require(first_tile >= 0 && first_tile < tiles, "there is no tile ", first_tile, " among the ",
          tiles, " in ", name);
  const std::int32_t traced =
      only_tile ? std::min(fine_tile, cells - first_tile * fine_tile) : cells;
  return {low,
          high,
          step,
          cells,
          first_tile,
          options.subdivide,
          tiled(traced, fine_tile),
          tiled(coarse_cells(traced), tile)};
}

}  // namespace

rules::IsoGrid checked_grid(const TraceOptions& options) {
  require(options.refine >= 0 && options.refine <= 64, "refine is not within 0 to 64");
  require(options.subdivide >= 0 && options.subdivide <= 16, "subdivide is not within 0 to 16");
  require(options.tile >= 0, "the tile size is negative");
  const Box& box = options.bounds;
  const auto& only = options.only_tile;
  const rules::IsoGrid grid{checked_axis('x', box.x0, box.x1, options.cell.x, options,
                                         only ? std::optional(only->x) : std::nullopt),
                            checked_axis('y', box.y0, box.y1, options.cell.y, options,
                                         only ? std::optional(only->y) : std::nullopt),
                            options.refine};
  require(std::int64_t{grid.x.coarse.samples} * grid.y.coarse.samples <= std::int64_t{1} << 34,
          "the grid has more than 2^34 samples; use larger cells and subdivide them");
  require(std::int64_t{grid.x.fine.cells()} * grid.y.fine.tiles() +
                  std::int64_t{grid.y.fine.cells()} * grid.x.fine.tiles() <=
              std::int64_t{1} << 25,
          "the bounds and the tiles' sides are more than 2^26 fine cells long; use larger tiles or "
          "cells, or trace one tile at a time");
  return grid;
}

}  // namespace transect::detail
