#pragma once

#include <array>
#include <optional>
#include <string>

#include "cli/gdal/dataset.hpp"

namespace transect::cli {

/// GDAL's six numbers, which locate the corners of pixels.
using PixelGrid = std::array<double, 6>;

struct PlacedRaster {
  Dataset dataset;
  std::optional<PixelGrid> grid;  ///< Nothing for an image that says nothing of its place.
};

/// Opens a raster, and finds its grid in its geotransform or its coordinate variables. Throws
/// `FileError` for one that is placed in a way that no grid describes.
[[nodiscard]] PlacedRaster open_placed(const std::string& path);

}  // namespace transect::cli
