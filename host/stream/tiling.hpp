#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/lattice.hpp"

namespace transect::stream {

/// The seams between tiles along one axis of a lattice. They pass through samples.
struct TileAxis {
  std::int64_t size;          ///< Of the lattice, in points.
  std::int64_t first_sample;  ///< Where the raster's first row or column is.
  std::int64_t step;          ///< From one sample to the next.
  std::int64_t stride;        ///< From one seam to the next.

  [[nodiscard]] std::int64_t tiles() const {
    // A refined lattice has a margin beyond its last sample, which is no tile of its own.
    return std::max<std::int64_t>((size - 1 - 2 * first_sample + stride - 1) / stride, 1);
  }
  /// Where a tile starts. For the one past the last, that is the lattice's last point.
  [[nodiscard]] std::int64_t seam(std::int64_t tile) const {
    if (tile == 0) return 0;
    return tile < tiles() ? first_sample + tile * stride : size - 1;
  }
  /// The first point from `point` on that would be on a seam, if the lattice went on.
  [[nodiscard]] std::int64_t next_seam(std::int64_t point) const {
    return first_sample + (point - first_sample + stride - 1) / stride * stride;
  }
};

struct Tiling {
  TileAxis rows;
  TileAxis columns;

  /// Tiles of so many of the raster's cells along each side.
  Tiling(const detail::LatticeShape& lattice, std::int64_t cells) {
    const std::int64_t step = lattice.refinement.on ? 2 : 1;
    const std::int64_t stride = step * std::min(cells, max_raster_side);
    rows = {lattice.rows, step - 1, step, stride};
    columns = {lattice.columns, lattice.refinement.first_sample_column, step, stride};
  }
};

}  // namespace transect::stream
