#include "cli/input/placement.hpp"

#include <cpl_conv.h>

#include <cmath>

#include "cli/file_error.hpp"
#include "cli/input/coordinate_axes.hpp"

namespace transect::cli {
namespace {

std::optional<PixelGrid> geotransform_of(const Dataset& dataset) {
  PixelGrid grid{};
  if (GDALGetGeoTransform(dataset.get(), grid.data()) != CE_None) return std::nullopt;
  return grid;
}

PixelGrid grid_of(const CoordinateAxes& axes) {
  const double left = axes.columns.first - axes.columns.step / 2;
  const double top = axes.rows.first - axes.rows.step / 2;
  if (axes.transposed) return {top, 0, axes.rows.step, left, axes.columns.step, 0};
  return {left, axes.columns.step, 0, top, 0, axes.rows.step};
}

bool only_counts_pixels(const PlacedRaster& raster) {
  if (!raster.grid) return true;
  const PixelGrid& grid = *raster.grid;
  return std::abs(grid[1] + grid[2]) == 1 && std::abs(grid[4] + grid[5]) == 1 &&
         std::abs(grid[0]) <= 0.5 && GDALGetSpatialRef(raster.dataset.get()) == nullptr;
}

/// What places a raster besides a grid; null if nothing does.
const char* other_placement(const Dataset& dataset, const std::optional<CoordinateAxes>& axes) {
  const auto has = [&](const char* domain) {
    return GDALGetMetadata(dataset.get(), domain) != nullptr;
  };
  if (has("GEOLOCATION") || (axes && axes->also_curvilinear)) {
    return "two-dimensional coordinates (geolocation arrays)";
  }
  if (GDALGetGCPCount(dataset.get()) != 0) return "ground control points";
  return has("RPC") ? "a camera model (RPCs)" : nullptr;
}

}  // namespace

PlacedRaster open_placed(const std::string& path) {
  PlacedRaster raster{open_dataset(path, GDAL_OF_RASTER), std::nullopt};
  raster.grid = geotransform_of(raster.dataset);
  const std::optional<CoordinateAxes> axes = read_coordinate_axes(path, raster.dataset);
  // GDAL takes only axes whose attributes it knows, and always takes the columns for x.
  if (axes && axes->any_given && (!raster.grid || axes->transposed)) {
    const CPLConfigOptionSetter rows_as_stored("GDAL_NETCDF_BOTTOMUP", "NO", false);
    raster = {open_dataset(path, GDAL_OF_RASTER), grid_of(*axes)};
  }
  if (!only_counts_pixels(raster)) return raster;
  if (const char* other = other_placement(raster.dataset, axes)) {
    throw FileError(
        path, std::string("is placed only by ") + other + "; put it on an even grid with gdalwarp");
  }
  return raster;
}

}  // namespace transect::cli
