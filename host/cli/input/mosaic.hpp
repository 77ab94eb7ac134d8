#pragma once

#include <span>
#include <string>

#include "cli/gdal/dataset.hpp"

namespace transect::cli {

/// One band of several rasters as band 1 of a single one, without resampling. Gaps between them are
/// voids, and where they overlap the later one counts. Throws `FileError` for a tile that differs
/// from the first in its CRS, grid, sample type, scaling, nodata value or mask.
[[nodiscard]] Dataset open_mosaic(std::span<const std::string> tiles, int band);

}  // namespace transect::cli
