#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/input/sample_positions.hpp"

namespace transect::cli {

/// GDAL's six numbers, which locate the corners of pixels.
using PixelGrid = std::array<double, 6>;

/// An image that says nothing of its place has none of the last three.
struct PlacedRaster {
  Dataset dataset;
  /// Within 1% of a cell, if there are also `positions`.
  std::optional<PixelGrid> grid{};
  std::shared_ptr<const SamplePositions> positions{};
  Crs crs{};
};

/// Opens a raster, or that variable of a file, and finds its place in its geotransform, coordinate
/// variables or geolocation arrays. Throws `FileError` for one that is placed in another way.
[[nodiscard]] PlacedRaster open_placed(const std::string& path, const std::string& variable);

}  // namespace transect::cli
