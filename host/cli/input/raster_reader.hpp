#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "transect/buffer.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

/// Rows of a band, and the memory that holds them.
struct RasterWindow {
  Buffer<std::byte> storage;
  Raster raster;
};

/// Reads rows of one band, with its mask, scale and offset applied. Samples keep their own type
/// where the library takes it, and otherwise get a wider one. Every fault is a `FileError`.
class RasterReader {
 public:
  /// Bands count from 1. `nodata` replaces the band's own, and is a stored (unscaled) value.
  RasterReader(const std::string& path, int band, std::optional<double> nodata);

  [[nodiscard]] int rows() const { return GDALGetRasterBandYSize(band_); }
  [[nodiscard]] int columns() const { return GDALGetRasterBandXSize(band_); }
  /// The memory that a row takes once read.
  [[nodiscard]] std::size_t row_bytes() const;
  [[nodiscard]] Crs crs() const;
  /// Without one, the raster is an image: y counts rows from the top.
  [[nodiscard]] bool has_geotransform() const { return has_geotransform_; }

  /// The window's transform places its first row where it is in the whole raster.
  [[nodiscard]] RasterWindow read(int first_row, int row_count) const;

 private:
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
