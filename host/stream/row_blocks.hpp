#pragma once

#include <functional>

#include "transect/stream.hpp"

namespace transect::stream {

/// Some rows of a source. Each block but the first starts with the last row of the one before.
struct RowBlock {
  Raster raster;
  std::int32_t first_row;
};

/// Visits the blocks of a checked source in order, reading each while the one before is visited.
/// Takes up to a third of the memory budget.
void for_row_blocks(const RasterSource& source, std::size_t memory,
                    const std::function<void(const RowBlock&)>& visit);

/// Cuts a block into smaller ones, of up to so many rows besides the one that they share.
void for_row_windows(const RowBlock& block, std::int64_t height,
                     const std::function<void(const RowBlock&)>& visit);

/// Throws `InvalidInput` for an impossible shape.
void check(const RasterSource& source);

}  // namespace transect::stream
