#include "cli/input/image_reader.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

bool is_image(const fs::directory_entry& entry) {
  constexpr std::array extensions{"png", "gif", "webp", "bmp", "tga", "jpg", "jpeg", "tif", "tiff"};
  return !entry.is_directory() && !entry.path().filename().string().starts_with('.') &&
         std::ranges::count(extensions, extension_of(entry.path())) != 0;
}

int bits_of(GDALRasterBandH band) {
  const int stored = GDALGetDataTypeSizeBits(GDALGetRasterDataType(band));
  const char* used = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
  return used != nullptr ? std::clamp(static_cast<int>(CPLAtoGIntBig(used)), 1, stored) : stored;
}

}  // namespace

std::vector<std::string> image_files(const std::vector<std::string>& arguments) {
  std::vector<std::string> files;
  for (const std::string& argument : arguments) {
    std::error_code error;
    if (!fs::is_directory(argument, error)) {
      files.push_back(argument);
      continue;
    }
    const auto before = std::ssize(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(argument, error)) {
      if (is_image(entry)) files.push_back(entry.path());
    }
    if (error) throw FileError(argument, error.message());
    if (std::ssize(files) == before) throw FileError(argument, "the folder holds no image");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

ImageReader::ImageReader(const std::string& path) : path_(path) {
  // Or GDAL would list the folder again for every file in it.
  const CPLConfigOptionSetter no_listing("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE", true);
  dataset_ = open_dataset(path, GDAL_OF_RASTER);
  const int bands = GDALGetRasterCount(dataset_.get());
  const GDALDataType type = bands == 0 ? GDT_Unknown : GDALGetRasterDataType(band(1));
  if (bands > 4 || (type != GDT_Byte && type != GDT_UInt16)) {
    throw FileError(path,
                    "is not an image of 1 to 4 bands with 8 or 16 bits; use contour for data");
  }
  const Image size = shape();
  if (std::max(size.rows, size.columns) > max_image_side ||
      size.rows * size.columns > max_image_pixels) {
    throw FileError(path, "is past the limit of 2^20 pixels each way and 2^30 in all");
  }
  palette_ = GDALGetRasterColorTable(band(1));
  if (palette_ != nullptr && type != GDT_Byte) throw FileError(path, "has a 16-bit palette");
  if (bands % 2 == 0 && GDALGetRasterColorInterpretation(band(bands)) == GCI_AlphaBand) {
    alpha_band_ = bands;
  }
}

GDALRasterBandH ImageReader::band(int number) const {
  return GDALGetRasterBand(dataset_.get(), number);
}

bool ImageReader::has_mask() const { return GDALGetMaskFlags(band(1)) != GMF_ALL_VALID; }

bool ImageReader::has_alpha() const {
  for (int i = 0; palette_ != nullptr && i < GDALGetColorEntryCount(palette_); ++i) {
    if (GDALGetColorEntry(palette_, i)->c4 != 255) return true;
  }
  return alpha_band_ != 0 || has_mask();
}

Image ImageReader::shape() const {
  return {.rows = GDALGetRasterYSize(dataset_.get()),
          .columns = GDALGetRasterXSize(dataset_.get())};
}

void ImageReader::read_bands(std::vector<int> numbers, Buffer<std::uint8_t>& pixels) const {
  const auto columns = static_cast<int>(shape().columns);
  const auto rows = static_cast<int>(shape().rows);
  const auto read_rows = [&](int first, int count, void* to, GDALDataType type) {
    const GSpacing size = GDALGetDataTypeSizeBytes(type);
    const CPLErr status =
        GDALDatasetRasterIOEx(dataset_.get(), GF_Read, 0, first, columns, count, to, columns, count,
                              type, static_cast<int>(numbers.size()), numbers.data(), 4 * size,
                              4 * size * columns, size, nullptr);
    check_gdal(path_, status == CE_None, "cannot read");
  };
  const int bits = bits_of(band(1));
  if (bits == 8 || palette_ != nullptr) return read_rows(0, rows, pixels.data(), GDT_Byte);

  const unsigned full = (1U << bits) - 1;
  std::vector<std::uint16_t> wide(4 * static_cast<std::size_t>(columns),
                                  static_cast<std::uint16_t>(full));
  for (int row = 0; row < rows; ++row) {
    read_rows(row, 1, wide.data(), GDT_UInt16);
    std::ranges::transform(wide, pixels.begin() + row * wide.size(), [&](unsigned value) {
      return static_cast<std::uint8_t>((255 * std::min(value, full) + full / 2) / full);
    });
  }
}

void ImageReader::apply_palette(Buffer<std::uint8_t>& pixels) const {
  std::array<GDALColorEntry, 256> colours{};
  for (int i = 0; i < std::min(GDALGetColorEntryCount(palette_), 256); ++i) {
    GDALGetColorEntryAsRGB(palette_, i, &colours[i]);
  }
  for (std::uint8_t* pixel = pixels.begin(); pixel != pixels.end(); pixel += 4) {
    const GDALColorEntry& colour = colours[pixel[0]];
    pixel[0] = static_cast<std::uint8_t>(colour.c1);
    pixel[1] = static_cast<std::uint8_t>(colour.c2);
    pixel[2] = static_cast<std::uint8_t>(colour.c3);
    pixel[3] = static_cast<std::uint8_t>(pixel[3] * colour.c4 / 255);
  }
}

Buffer<std::uint8_t> ImageReader::read() {
  Buffer<std::uint8_t> pixels(bytes());
  std::vector numbers =
      GDALGetRasterCount(dataset_.get()) >= 3 ? std::vector{1, 2, 3} : std::vector{1, 1, 1};
  if (alpha_band_ != 0) {
    numbers.push_back(alpha_band_);
  } else {
    std::ranges::fill(pixels, 255);
  }
  read_bands(numbers, pixels);
  if (alpha_band_ == 0 && has_mask()) {
    const auto columns = static_cast<int>(shape().columns);
    const auto rows = static_cast<int>(shape().rows);
    // Packed, since GDAL 3.10 misplaces the rows of a nodata mask that is read with a spacing.
    Buffer<std::uint8_t> mask(pixels.size() / 4);
    const CPLErr status = GDALRasterIO(GDALGetMaskBand(band(1)), GF_Read, 0, 0, columns, rows,
                                       mask.data(), columns, rows, GDT_Byte, 0, 0);
    check_gdal(path_, status == CE_None, "cannot read");
    for (std::size_t i = 0; i < mask.size(); ++i) pixels[4 * i + 3] = mask[i];
  }
  if (palette_ != nullptr) apply_palette(pixels);
  dataset_.reset();
  return pixels;
}

}  // namespace transect::cli
