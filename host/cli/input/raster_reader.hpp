#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

/// What messages call a raster, or a mosaic of several.
[[nodiscard]] std::string raster_name(std::span<const std::string> paths);

/// Reads rows of one band, with its mask, scale and offset applied. Samples keep their own type
/// where the library takes it, and otherwise get a wider one. Every fault is a `FileError`.
class RasterReader {
 public:
  /// Several paths are the tiles of a mosaic. Bands count from 1. `nodata` replaces the band's own,
  /// and is a stored (unscaled) value.
  RasterReader(std::span<const std::string> paths, int band, std::optional<double> nodata);

  /// What `RasterSource::shape` asks for.
  [[nodiscard]] Raster shape() const;
  [[nodiscard]] int block_rows() const;
  [[nodiscard]] Crs crs() const;
  /// Without one, the raster is an image: y counts rows from the top.
  [[nodiscard]] bool has_geotransform() const { return has_geotransform_; }

  /// Any thread may call it, one at a time.
  void read(int first_row, int row_count, void* samples) const;

 private:
  [[nodiscard]] int columns() const { return GDALGetRasterBandXSize(band_); }
  [[nodiscard]] std::size_t row_bytes() const;
  [[nodiscard]] GDALDataType choose_type() const;
  void read_rows(GDALRasterBandH band, int first_row, int row_count, GDALDataType type,
                 void* to) const;
  template <class T>
  void decode(std::span<T> samples, int first_row, int row_count) const;

  std::string path_;
  Dataset dataset_;
  GDALRasterBandH band_;
  GDALDataType stored_type_;
  std::optional<double> nodata_;
  double scale_;
  double offset_;
  bool masked_;
  bool signed_bytes_;
  bool needs_decoding_;
  GDALDataType type_;
  GeoTransform transform_;
  bool has_geotransform_;
};

}  // namespace transect::cli
