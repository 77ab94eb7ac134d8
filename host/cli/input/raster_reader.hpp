#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

struct BandChoice {
  int number = 1;                  ///< Counted from 1.
  std::optional<double> nodata{};  ///< Replaces the band's own. A stored (unscaled) value.
};

/// GDAL's six numbers, which locate the corners of pixels.
using PixelGrid = std::array<double, 6>;

/// Reads rows of one band of a file, with its mask, scale and offset applied. Any thread may use
/// it, one at a time. Every fault is a `FileError`.
class RasterReader {
 public:
  RasterReader(const std::string& path, const BandChoice& band);

  /// Looks for what GDAL would misread without a word. It may read the whole file.
  void check_samples() const;

  [[nodiscard]] int rows() const { return GDALGetRasterBandYSize(band_); }
  [[nodiscard]] int columns() const { return GDALGetRasterBandXSize(band_); }
  [[nodiscard]] int block_rows() const;
  /// So many rows are best read at a time, from a multiple of it.
  [[nodiscard]] int strip_rows() const;
  /// Nothing for an image without a geotransform.
  [[nodiscard]] const std::optional<PixelGrid>& grid() const { return grid_; }
  [[nodiscard]] Crs crs() const;
  [[nodiscard]] GDALDataType stored_type() const { return stored_type_; }
  /// Whether float32 holds every value.
  [[nodiscard]] bool fits_float() const;

  /// What `RasterSource` asks for. Samples keep their own type where the library takes it, and
  /// otherwise get a wider one.
  [[nodiscard]] Raster shape() const;
  void read(int first_row, int row_count, void* samples) const;

  /// Fills whole rows with float or double values, and voids with NaN.
  template <class T>
  void read_decoded(int first_row, std::span<T> samples) const;

 private:
  [[nodiscard]] bool is_scaled() const { return scale_ != 1 || offset_ != 0; }
  [[nodiscard]] bool needs_decoding() const;
  [[nodiscard]] GDALDataType sample_type() const;
  void read_rows(GDALRasterBandH band, int first_row, int row_count, GDALDataType type,
                 void* to) const;

  std::string path_;
  Dataset dataset_;
  GDALRasterBandH band_;
  GDALRasterBandH mask_;  ///< Null if only the nodata value marks voids.
  GDALDataType stored_type_;
  std::optional<double> nodata_;
  double scale_;
  double offset_;
  bool signed_bytes_;
  std::optional<PixelGrid> grid_;
};

}  // namespace transect::cli
