#include "cli/input/raster_reader.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/input/checks/ascii_grid.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

// Small enough that GDAL's copy of a strip is still in the processor's cache when it is used.
constexpr int strip_samples = 1 << 16;

GDALRasterBandH band_of(const std::string& path, const Dataset& dataset, const BandChoice& choice) {
  const std::vector<GDALRasterBandH> bands = chosen_bands(path, dataset, choice);
  if (choice.number > std::ssize(bands)) {
    throw FileError(path, "has no band " + std::to_string(choice.number) + ", only " +
                              std::to_string(bands.size()));
  }
  return bands[choice.number - 1];
}

std::optional<double> declared_nodata(GDALRasterBandH band) {
  int declared = 0;
  const double nodata = GDALGetRasterNoDataValue(band, &declared);
  return declared != 0 ? std::optional(nodata) : std::nullopt;
}

/// The band that is 0 where samples are void; null if there is none besides the nodata value.
GDALRasterBandH mask_of(const Dataset& dataset, GDALRasterBandH band) {
  const int flags = GDALGetMaskFlags(band);
  if (flags != GMF_ALL_VALID && flags != GMF_NODATA) return GDALGetMaskBand(band);
  // GDAL ignores an alpha band beside a nodata value, or of another type than uint8 and uint16,
  // though gdalwarp -dstalpha gives it the type of the samples.
  GDALRasterBandH last = GDALGetRasterBand(dataset.get(), GDALGetRasterCount(dataset.get()));
  return last != band && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand ? last : nullptr;
}

/// Before version 3.7, GDAL gives int8 samples as uint8 with a note in the metadata.
bool has_signed_bytes([[maybe_unused]] GDALRasterBandH band) {
#if GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 7, 0)
  const char* type = GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
  return type != nullptr && EQUAL(type, "SIGNEDBYTE");
#else
  return false;
#endif
}

// Float32's limit, printed with anything from 2 digits up. Files use it as nodata, and often round
// it in one way in the header and in another in the samples.
constexpr double float_limit_low = 3.4e38;
constexpr double float_limit_high = 3.403e38;

bool is_float_limit(double value) {
  return std::abs(value) >= float_limit_low && std::abs(value) <= float_limit_high;
}

template <class T>
void mark_nodata(std::span<T> samples, double nodata) {
  const auto narrowed = [&](double magnitude) {
    const double most = std::numeric_limits<T>::max();
    return static_cast<T>(std::copysign(std::min(magnitude, most), nodata));
  };
  const T near = narrowed(is_float_limit(nodata) ? float_limit_low : std::abs(nodata));
  const T far = is_float_limit(nodata) ? narrowed(float_limit_high) : near;
  const auto [low, high] = std::minmax({near, far});
  for (T& sample : samples) {
    sample = (low <= sample) & (sample <= high) ? std::numeric_limits<T>::quiet_NaN() : sample;
  }
}

/// GDAL fills the missing end of such a file with zeros.
void check_envi_length(const std::string& path, const Dataset& dataset, GDALDataType type) {
  const auto header_number = [&](const char* key) {
    const char* text = GDALGetMetadataItem(dataset.get(), key, "ENVI");
    return text != nullptr ? CPLAtoGIntBig(text) : 0;
  };
  const double samples = 1.0 * GDALGetRasterXSize(dataset.get()) *
                         GDALGetRasterYSize(dataset.get()) * GDALGetRasterCount(dataset.get());
  VSIStatBufL status;
  if (header_number("file_compression") != 0 || VSIStatL(path.c_str(), &status) != 0) return;
  if (static_cast<double>(status.st_size - header_number("header_offset")) <
      samples * GDALGetDataTypeSizeBytes(type)) {
    throw FileError(path, "ends before its last row");
  }
}

Samples null_samples(GDALDataType type) {
  const void* samples = nullptr;
  switch (type) {
    case GDT_Byte:
      return static_cast<const std::uint8_t*>(samples);
    case GDT_Int16:
      return static_cast<const std::int16_t*>(samples);
    case GDT_UInt16:
      return static_cast<const std::uint16_t*>(samples);
    case GDT_Int32:
      return static_cast<const std::int32_t*>(samples);
    case GDT_Float32:
      return static_cast<const float*>(samples);
    default:
      return static_cast<const double*>(samples);
  }
}

bool is_64_bit_integer(GDALDataType type) {
  return GDALDataTypeIsInteger(type) != 0 && GDALGetDataTypeSizeBytes(type) == 8;
}

BlockSize block_of(GDALRasterBandH band) {
  BlockSize block;
  GDALGetBlockSize(band, &block.columns, &block.rows);
  return block;
}

/// A VRT decodes nothing, so the blocks that count are those of its sources.
BlockSize decoded_block(const Dataset& dataset, GDALRasterBandH band) {
  if (driver_name(dataset) != "VRT") return block_of(band);
  const CPLStringList files(GDALGetFileList(dataset.get()));
  if (files.Count() < 2) return block_of(band);
  // The last, since a mask or an overview of the VRT itself would come before its sources.
  const Dataset source(
      GDALOpenEx(files[files.Count() - 1], GDAL_OF_RASTER, nullptr, nullptr, nullptr));
  const bool has_band = source && GDALGetRasterCount(source.get()) != 0;
  return block_of(has_band ? GDALGetRasterBand(source.get(), 1) : band);
}

}  // namespace

RasterReader::RasterReader(const std::string& path, const BandChoice& band)
    : RasterReader(path, band, open_placed(path, band.variable)) {}

RasterReader::RasterReader(const std::string& path, const BandChoice& band, PlacedRaster raster)
    : path_(path),
      dataset_(std::move(raster.dataset)),
      band_(band_of(path, dataset_, band)),
      mask_(mask_of(dataset_, band_)),
      stored_type_(GDALGetRasterDataType(band_)),
      nodata_(band.nodata ? band.nodata : declared_nodata(band_)),
      scale_(GDALGetRasterScale(band_, nullptr)),
      offset_(GDALGetRasterOffset(band_, nullptr)),
      signed_bytes_(has_signed_bytes(band_)),
      grid_(raster.grid),
      positions_(std::move(raster.positions)),
      crs_(std::move(raster.crs)),
      block_(decoded_block(dataset_, band_)) {
  if (GDALDataTypeIsComplex(stored_type_) != 0) throw FileError(path, "has complex samples");
  if (nodata_ && stored_type_ == GDT_Float32 && !is_float_limit(*nodata_)) {
    nodata_ = GDALAdjustValueToDataType(GDT_Float32, *nodata_, nullptr, nullptr);
  }
  check_gdal(path);
}

void RasterReader::check_samples() const {
  if (driver_name(dataset_) == "AAIGrid") check_ascii_grid(path_);
  if (driver_name(dataset_) == "ENVI") check_envi_length(path_, dataset_, stored_type_);
  if (driver_name(dataset_) == "XYZ" && stored_type_ == GDT_Float32) {
    add_notice(path_ + ": GDAL reads the values of an XYZ file as float32");
  }
}

std::size_t RasterReader::cached_bytes() const {
  const char* order = GDALGetMetadataItem(dataset_.get(), "INTERLEAVE", "IMAGE_STRUCTURE");
  const int bands =
      order != nullptr && EQUAL(order, "PIXEL") ? GDALGetRasterCount(dataset_.get()) : 1;
  return bands * GDALGetDataTypeSizeBytes(stored_type_) + (mask_ != nullptr ? 1 : 0);
}

Window RasterReader::first_strip(const Window& window) const {
  // Strips end where blocks do, so that no block is decompressed twice.
  const int height = (strip_samples / window.columns / block_.rows + 1) * block_.rows;
  Window strip = window;
  strip.rows = std::min(height - window.row % height, window.rows);
  return strip;
}

bool RasterReader::fits_float() const {
  return !is_scaled() && GDALDataTypeIsConversionLossy(stored_type_, GDT_Float32) == 0;
}

bool RasterReader::needs_decoding() const {
  return mask_ != nullptr || signed_bytes_ || is_scaled() || is_64_bit_integer(stored_type_) ||
         (nodata_ && is_float_limit(*nodata_));
}

GDALDataType RasterReader::sample_type() const {
  // Decoding marks voids with NaN, which takes a floating-point type.
  if (!needs_decoding()) {
    for (const GDALDataType type : {GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Int32}) {
      if (GDALDataTypeIsConversionLossy(stored_type_, type) == 0) return type;
    }
  }
  return fits_float() ? GDT_Float32 : GDT_Float64;
}

Raster RasterReader::shape() const {
  return {.samples = null_samples(sample_type()),
          .rows = rows(),
          .columns = columns(),
          .nodata = needs_decoding() ? std::nullopt : nodata_,
          .transform = GeoTransform::from_gdal(grid_.value_or(PixelGrid{0, 1, 0, 0, 0, 1}).data()),
          .grid = positions_ ? positions_->grid(columns()) : GridLayout{}};
}

void RasterReader::read(const Window& window, void* samples) const {
  const GDALDataType type = sample_type();
  for (Window rest = window; rest.rows > 0;) {
    const Window strip = first_strip(rest);
    if (!needs_decoding()) {
      read_stored(band_, strip, type, samples);
    } else if (type == GDT_Float32) {
      read_decoded(strip, static_cast<float*>(samples));
    } else {
      read_decoded(strip, static_cast<double*>(samples));
    }
    samples = static_cast<std::byte*>(samples) + strip.size() * GDALGetDataTypeSizeBytes(type);
    rest.row += strip.rows;
    rest.rows -= strip.rows;
  }
}

template <class T>
void RasterReader::read_decoded(const Window& window, T* to) const {
  read_stored(band_, window, std::is_same_v<T, float> ? GDT_Float32 : GDT_Float64, to);
  const std::span samples(to, window.size());
  // A loop for each step, so that the compiler can vectorise them.
  if (signed_bytes_) {
    for (T& sample : samples) sample -= sample > 127 ? 256 : 0;
  }
  if (nodata_) mark_nodata(samples, *nodata_);
  if (mask_ != nullptr) {
    std::vector<std::uint8_t> mask(samples.size());
    read_stored(mask_, window, GDT_Byte, mask.data());
    std::ranges::transform(samples, mask, samples.begin(), [](T sample, std::uint8_t valid) {
      return valid != 0 ? sample : std::numeric_limits<T>::quiet_NaN();
    });
  }
  if (is_64_bit_integer(stored_type_)) {
    const auto large =
        std::ranges::find_if(samples, [](T value) { return std::abs(value) >= 0x1p53; });
    if (large != samples.end()) {
      throw FileError(
          path_, "row " + std::to_string(window.row + (large - samples.begin()) / window.columns) +
                     " has an integer of 2^53 or more, which float64 would round");
    }
  }
  if (is_scaled()) {
    for (T& sample : samples) sample = static_cast<T>(sample * scale_ + offset_);
  }
}

template void RasterReader::read_decoded(const Window&, float*) const;
template void RasterReader::read_decoded(const Window&, double*) const;

void RasterReader::read_stored(GDALRasterBandH band, const Window& window, GDALDataType type,
                               void* to) const {
  const CPLErr status = GDALRasterIO(band, GF_Read, window.column, window.row, window.columns,
                                     window.rows, to, window.columns, window.rows, type, 0, 0);
  check_gdal(path_ + ", rows " + std::to_string(window.row) + " to " +
                 std::to_string(window.row + window.rows - 1),
             status == CE_None, "cannot read");
}

}  // namespace transect::cli
