#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/gdal/dataset.hpp"
#include "transect/bake.hpp"

namespace transect::cli {

/// The files that the arguments name. A folder stands for the images in it, sorted by name.
[[nodiscard]] std::vector<std::string> image_files(const std::vector<std::string>& arguments);

/// Reads a grey, colour or palette image of up to 16 bits as 8-bit RGBA. A transparent colour
/// counts as alpha. Every fault is a `FileError`.
class ImageReader {
 public:
  explicit ImageReader(const std::string& path);

  [[nodiscard]] bool has_alpha() const;
  /// Without its pixels.
  [[nodiscard]] Image shape() const;
  [[nodiscard]] std::size_t bytes() const { return 4 * shape().rows * shape().columns; }

  /// Closes the file.
  [[nodiscard]] Buffer<std::uint8_t> read();

 private:
  [[nodiscard]] GDALRasterBandH band(int number) const;
  [[nodiscard]] bool has_mask() const;
  /// Gives band numbers[c] to channel c.
  void read_bands(std::vector<int> numbers, Buffer<std::uint8_t>& pixels) const;
  void apply_palette(Buffer<std::uint8_t>& pixels) const;

  std::string path_;
  Dataset dataset_;
  GDALColorTableH palette_ = nullptr;
  int alpha_band_ = 0;  ///< 0 for none.
};

}  // namespace transect::cli
