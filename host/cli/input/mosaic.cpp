#include "cli/input/mosaic.hpp"

#include <cpl_string.h>
#include <gdal_utils.h>

#include <array>
#include <cmath>

#include "cli/file_error.hpp"
#include "cli/gdal/crs.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/input/ascii_grid_check.hpp"
#include "cli/input/raster_band.hpp"
#include "cli/number_text.hpp"

namespace transect::cli {
namespace {

struct Tile {
  std::array<double, 6> place{};
  double columns;
  double rows;
  Crs crs;
  std::string type;
  std::string nodata;  ///< As text, so that NaN equals NaN.
  std::string scaling;
  bool masked;

  Tile(const std::string& path, int band) {
    const Dataset dataset = open_dataset(path, GDAL_OF_RASTER);
    GDALRasterBandH samples = band_of(path, dataset, band);
    type = GDALGetDataTypeName(GDALGetRasterDataType(samples));
    const std::optional<double> declared = declared_nodata(samples);
    nodata = declared ? number_text(*declared) : "none";
    scaling = number_text(GDALGetRasterScale(samples, nullptr)) + ", " +
              number_text(GDALGetRasterOffset(samples, nullptr));
    const int mask = GDALGetMaskFlags(samples);
    masked = mask == GMF_PER_DATASET;
    if (!masked && mask != GMF_ALL_VALID && mask != GMF_NODATA) {
      throw FileError(path,
                      "has an alpha band or the like, which a mosaic would lose; give it a "
                      "nodata value with gdalwarp -dstnodata");
    }
    columns = GDALGetRasterXSize(dataset.get());
    rows = GDALGetRasterYSize(dataset.get());
    crs = keep_crs(GDALGetSpatialRef(dataset.get()));
    if (GDALGetGeoTransform(dataset.get(), place.data()) != CE_None || place[2] != 0 ||
        place[4] != 0 || place[1] <= 0 || place[5] >= 0) {
      throw FileError(path, "is not georeferenced with north up, as a tile of a mosaic must be");
    }
    if (driver_name(dataset) == "AAIGrid") check_ascii_grid(path);
  }

  /// Whether the tile's pixels are pixels of another's grid. Files round their geotransforms, so
  /// they may be a thousandth of a pixel out.
  [[nodiscard]] bool is_on_grid_of(const Tile& other) const {
    const auto fits = [&](int origin, int step, double count) {
      const double first = (place[origin] - other.place[origin]) / other.place[step];
      const double last = first + count * place[step] / other.place[step];
      return std::abs(first - std::round(first)) < 1e-3 &&
             std::abs(last - count - std::round(first)) < 1e-3;
    };
    return fits(0, 1, columns) && fits(3, 5, rows);
  }
};

void require_same(const std::string& what, const std::string& path, const std::string& value,
                  const std::string& first_path, const std::string& first_value) {
  if (value == first_value) return;
  throw FileError(path, "its " + what + " (" + value + ") differs from that of " + first_path +
                            " (" + first_value + ')');
}

}  // namespace

Dataset open_mosaic(std::span<const std::string> tiles, int band) {
  const CPLConfigOptionSetter no_listing("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE", true);
  const Tile first(tiles[0], band);
  CPLStringList names;
  for (const std::string& path : tiles) {
    const Tile tile(path, band);
    static_cast<void>(joint_crs(tiles[0], first.crs, path, tile.crs));
    if (!tile.is_on_grid_of(first)) {
      throw FileError(path, "its pixels are not on the grid of " + tiles[0] +
                                "; resample the tiles with gdalwarp");
    }
    require_same("sample type", path, tile.type, tiles[0], first.type);
    require_same("nodata value", path, tile.nodata, tiles[0], first.nodata);
    require_same("scaling", path, tile.scaling, tiles[0], first.scaling);
    require_same("mask", path, tile.masked ? "one" : "none", tiles[0],
                 first.masked ? "one" : "none");
    names.AddString(path.c_str());
  }

  // Without -strict, GDAL leaves out a tile that does not fit. Gaps are 0 unless something marks
  // them, and an alpha band that does would replace the tiles' own masks.
  const bool gaps_are_marked = first.masked || first.nodata != "none";
  CPLStringList arguments(CSLTokenizeString(CPLSPrintf(
      "-strict -allow_projection_difference -b %d%s", band, gaps_are_marked ? "" : " -addalpha")));
  const Handle<GDALBuildVRTOptions*, GDALBuildVRTOptionsFree> options(
      GDALBuildVRTOptionsNew(arguments.List(), nullptr));
  Dataset mosaic(GDALBuildVRT("", names.Count(), nullptr, names.List(), options.get(), nullptr));
  check_gdal("the mosaic", mosaic != nullptr, "cannot be put together");
  return mosaic;
}

}  // namespace transect::cli
