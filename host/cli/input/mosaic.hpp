#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/input/raster_reader.hpp"

namespace transect::cli {

/// Reads one band of several rasters as a single one, without resampling. Each tile has its own
/// voids and scaling, which a VRT of GDAL's would not keep. Gaps between tiles are voids, and where
/// they overlap the last one that has a value counts.
class Mosaic {
 public:
  /// Throws `FileError` for a tile that differs from the others in its CRS, grid or sample type.
  Mosaic(std::span<const std::string> paths, const BandChoice& band);

  /// As for a `RasterReader`.
  [[nodiscard]] Raster shape() const;
  [[nodiscard]] BlockSize block() const { return block_; }
  [[nodiscard]] std::size_t cached_bytes() const { return cached_bytes_; }
  [[nodiscard]] const Crs& crs() const { return crs_; }
  void read(const Window& window, void* samples);

 private:
  struct Tile {
    std::string path;
    PixelGrid grid{};
    Point<std::int64_t> corner{};  ///< Its first column and row in the mosaic.
    int columns = 0;
    int rows = 0;
    std::unique_ptr<RasterReader> reader{};  ///< Null while its file is closed.
  };

  /// Puts the origin at the tiles' lowest column and row.
  void enclose_tiles();
  /// Opens the tile's file if need be, and closes another if too many are open.
  const RasterReader& reader_of(std::size_t tile);
  template <class T>
  void lay_tiles(const Window& window, T* samples);

  BandChoice band_;
  std::vector<Tile> tiles_;
  std::deque<std::size_t> open_tiles_;  ///< Oldest first.
  Raster shape_;
  Crs crs_;
  BlockSize block_;
  std::size_t cached_bytes_ = 1;
  bool fits_float_ = true;
};

}  // namespace transect::cli
