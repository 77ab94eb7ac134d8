#include "cli/input/sample_positions.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <filesystem>
#include <limits>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {
namespace {

[[noreturn]] void refuse_geolocation(const std::string& path) {
  throw FileError(path,
                  "has geolocation arrays that do not give each sample a position; put it on an "
                  "even grid with gdalwarp");
}

/// The array of X or Y, which has one row or as many as the raster.
std::vector<double> read_array(const std::string& path, const Dataset& raster,
                               CSLConstList metadata, const std::string& axis) {
  const auto item = [&](const char* key, const char* otherwise) {
    return CSLFetchNameValueDef(metadata, (axis + key).c_str(), otherwise);
  };
  std::string name = item("_DATASET", "");
  if (name.empty()) refuse_geolocation(path);
  if (CPLTestBool(item("_DATASET_RELATIVE_TO_SOURCE", "NO"))) {
    name = (std::filesystem::path(path).parent_path() / name).string();
  }
  const Dataset file = open_dataset(name, GDAL_OF_RASTER);
  const double number = CPLAtof(item("_BAND", "1"));
  if (!(number >= 1 && number <= GDALGetRasterCount(file.get()))) refuse_geolocation(path);
  GDALRasterBandH band = GDALGetRasterBand(file.get(), static_cast<int>(number));
  const int columns = GDALGetRasterBandXSize(band);
  const int rows = GDALGetRasterBandYSize(band);
  if (rows != 1 && rows != GDALGetRasterYSize(raster.get())) refuse_geolocation(path);

  std::vector<double> values(static_cast<std::size_t>(rows) * columns);
  check_gdal(name,
             GDALRasterIO(band, GF_Read, 0, 0, columns, rows, values.data(), columns, rows,
                          GDT_Float64, 0, 0) == CE_None,
             "cannot read");
  int has_nodata = 0;
  const double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
  const double scale = GDALGetRasterScale(band, nullptr);
  const double offset = GDALGetRasterOffset(band, nullptr);
  for (double& value : values) {
    value = has_nodata != 0 && value == nodata ? std::numeric_limits<double>::quiet_NaN()
                                               : value * scale + offset;
  }
  return values;
}

}  // namespace

GridLayout SamplePositions::grid(std::int64_t columns) const {
  if (layout == Layout::x_by_column)
    return {Coordinate::of_columns(x.data()), Coordinate::of_rows(y.data())};
  if (layout == Layout::x_by_row)
    return {Coordinate::of_rows(x.data()), Coordinate::of_columns(y.data())};
  return {Coordinate::of_samples(x.data(), columns), Coordinate::of_samples(y.data(), columns)};
}

std::optional<Geolocation> read_geolocation(const std::string& path, const Dataset& raster) {
  CSLConstList metadata = GDALGetMetadata(raster.get(), "GEOLOCATION");
  if (metadata == nullptr) return std::nullopt;
  for (const auto& [key, usual] : {std::pair{"PIXEL_OFFSET", "0"},
                                   {"LINE_OFFSET", "0"},
                                   {"PIXEL_STEP", "1"},
                                   {"LINE_STEP", "1"}}) {
    if (CPLAtof(CSLFetchNameValueDef(metadata, key, usual)) != CPLAtof(usual))
      refuse_geolocation(path);
  }
  SamplePositions positions{SamplePositions::Layout::each_sample,
                            read_array(path, raster, metadata, "X"),
                            read_array(path, raster, metadata, "Y")};
  const auto rows = static_cast<std::size_t>(GDALGetRasterYSize(raster.get()));
  const auto columns = static_cast<std::size_t>(GDALGetRasterXSize(raster.get()));
  const bool are_vectors = positions.x.size() == columns && positions.y.size() == rows;
  if (are_vectors) {
    positions.layout = SamplePositions::Layout::x_by_column;
  } else if (positions.x.size() != rows * columns || positions.y.size() != rows * columns) {
    refuse_geolocation(path);
  }
  if (CPLFetchBool(metadata, "SWAP_XY", false)) {
    std::swap(positions.x, positions.y);
    if (are_vectors) positions.layout = SamplePositions::Layout::x_by_row;
  }
  const Crs crs = parse_crs(CSLFetchNameValueDef(metadata, "SRS", ""));
  return Geolocation{std::move(positions), crs ? crs : wgs84()};
}

}  // namespace transect::cli
