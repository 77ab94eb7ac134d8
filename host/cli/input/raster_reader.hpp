#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/input/band_choice.hpp"
#include "cli/input/placement.hpp"
#include "cli/input/window.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

/// Reads windows of one band of a file, with its mask, scale and offset applied. Any thread may use
/// it, one at a time. Every fault is a `FileError`.
class RasterReader {
 public:
  RasterReader(const std::string& path, const BandChoice& band);

  /// Looks for what GDAL would misread without a word. It may read the whole file.
  void check_samples() const;

  [[nodiscard]] int rows() const { return GDALGetRasterBandYSize(band_); }
  [[nodiscard]] int columns() const { return GDALGetRasterBandXSize(band_); }
  [[nodiscard]] BlockSize block() const { return block_; }
  /// What a sample takes in GDAL's cache, with its mask and the bands that are decoded with it.
  [[nodiscard]] std::size_t cached_bytes() const;
  /// The top of a window, as much as is best read at a time.
  [[nodiscard]] Window first_strip(const Window& window) const;
  /// These three are as in `PlacedRaster`.
  [[nodiscard]] const std::optional<PixelGrid>& grid() const { return grid_; }
  [[nodiscard]] const SamplePositions* positions() const { return positions_.get(); }
  [[nodiscard]] const Crs& crs() const { return crs_; }
  [[nodiscard]] GDALDataType stored_type() const { return stored_type_; }
  /// Whether float32 holds every value.
  [[nodiscard]] bool fits_float() const;

  /// What `RasterSource` asks for. Samples keep their own type where the library takes it, and
  /// otherwise get a wider one.
  [[nodiscard]] Raster shape() const;
  void read(const Window& window, void* samples) const;

  /// Fills a window with float or double values, and voids with NaN.
  template <class T>
  void read_decoded(const Window& window, T* to) const;

 private:
  RasterReader(const std::string& path, const BandChoice& band, PlacedRaster raster);

  [[nodiscard]] bool is_scaled() const { return scale_ != 1 || offset_ != 0; }
  [[nodiscard]] bool needs_decoding() const;
  [[nodiscard]] GDALDataType sample_type() const;
  void read_stored(GDALRasterBandH band, const Window& window, GDALDataType type, void* to) const;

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
  std::shared_ptr<const SamplePositions> positions_;
  Crs crs_;
  BlockSize block_;
};

}  // namespace transect::cli
