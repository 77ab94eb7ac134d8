#include "cli/input/placement.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <cmath>

#include "cli/file_error.hpp"
#include "cli/input/band_choice.hpp"
#include "cli/input/coordinate_axes.hpp"

namespace transect::cli {
namespace {

/// Files round their coordinates: four decimals of a degree are 0.6% of a cell of 30 seconds.
constexpr double nearly_even = 0.01;
/// In cells, and less than a vertex may be off.
constexpr double exactly_even = 1e-6;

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

/// GDAL's netCDF driver otherwise turns the rows over as it sees fit.
Dataset with_rows_as_stored(const std::string& name) {
  const CPLConfigOptionSetter rows_as_stored("GDAL_NETCDF_BOTTOMUP", "NO", false);
  return open_dataset(name, GDAL_OF_RASTER);
}

void place_by_axes(const std::string& name, const CoordinateAxes& axes, PlacedRaster& raster) {
  const double cells_off = std::max(axes.rows.cells_off, axes.columns.cells_off);
  // In a projection, GDAL's geotransform may also have converted the units.
  const bool is_projected = raster.grid && raster.crs && OSRIsProjected(raster.crs.get()) != 0;
  const bool is_even = cells_off <= (is_projected ? nearly_even : exactly_even);
  if (axes.in_degrees && !raster.crs) raster.crs = wgs84();
  // GDAL takes only axes whose attributes it knows, and always takes the columns for x.
  if (is_even && raster.grid && !axes.transposed) return;
  raster.dataset = with_rows_as_stored(name);
  raster.grid = cells_off <= nearly_even ? std::optional(grid_of(axes)) : std::nullopt;
  if (is_even) return;
  using Layout = SamplePositions::Layout;
  raster.positions = std::make_shared<SamplePositions>(
      axes.transposed
          ? SamplePositions{Layout::x_by_row, axes.rows.values, axes.columns.values}
          : SamplePositions{Layout::x_by_column, axes.columns.values, axes.rows.values});
}

}  // namespace

PlacedRaster open_placed(const std::string& path, const std::string& variable) {
  PlacedRaster raster{open_dataset(path, GDAL_OF_RASTER)};
  const std::string name = subdataset_of(path, raster.dataset, variable).value_or(path);
  if (name != path) raster.dataset = open_dataset(name, GDAL_OF_RASTER);
  raster.grid = geotransform_of(raster.dataset);
  raster.crs = keep_crs(GDALGetSpatialRef(raster.dataset.get()));
  const std::optional<CoordinateAxes> axes = read_coordinate_axes(name, raster.dataset);
  if (axes && axes->any_given) place_by_axes(name, *axes, raster);
  if (raster.positions || !only_counts_pixels(raster)) return raster;

  if (axes && axes->read_curvilinear) {
    return {with_rows_as_stored(name),
            {},
            std::make_shared<SamplePositions>(axes->read_curvilinear()),
            wgs84()};
  }
  if (std::optional<Geolocation> arrays = read_geolocation(path, raster.dataset)) {
    return {std::move(raster.dataset),
            {},
            std::make_shared<SamplePositions>(std::move(arrays->positions)),
            arrays->crs};
  }
  const bool has_points = GDALGetGCPCount(raster.dataset.get()) != 0;
  if (has_points || GDALGetMetadata(raster.dataset.get(), "RPC") != nullptr) {
    throw FileError(path, std::string("is placed only by ") +
                              (has_points ? "ground control points" : "a camera model (RPCs)") +
                              "; put it on an even grid with gdalwarp");
  }
  if (!raster.grid) raster.crs = nullptr;
  return raster;
}

}  // namespace transect::cli
