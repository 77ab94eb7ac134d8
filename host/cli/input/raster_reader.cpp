#include "cli/input/raster_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/input/ascii_grid_check.hpp"
#include "cli/input/mosaic.hpp"
#include "cli/input/raster_band.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

// Small enough that GDAL's copy of a strip is still in the processor's cache when it is used.
constexpr std::size_t strip_bytes = std::size_t{1} << 18;

/// Whether the band has a mask that says more than the nodata value does.
bool has_mask(GDALRasterBandH band) {
  const int flags = GDALGetMaskFlags(band);
  return flags != GMF_ALL_VALID && flags != GMF_NODATA;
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

/// Whether a value is float32's limit, printed with anything from 2 digits (3.4e38) up. Files use
/// it as nodata, and often round it in one way in the header and in another in the samples.
bool is_float_limit(double value) {
  return std::abs(value) >= 3.4e38 && std::abs(value) <= 3.403e38;
}

bool is_nodata(double sample, double nodata) {
  return sample == nodata ||
         (is_float_limit(nodata) && is_float_limit(sample) && (sample < 0) == (nodata < 0));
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

}  // namespace

std::string raster_name(std::span<const std::string> paths) {
  return paths.size() == 1 ? paths[0]
                           : paths[0] + " and " + std::to_string(paths.size() - 1) + " more";
}

RasterReader::RasterReader(std::span<const std::string> paths, int band,
                           std::optional<double> nodata)
    : path_(raster_name(paths)),
      dataset_(paths.size() == 1 ? open_dataset(path_, GDAL_OF_RASTER) : open_mosaic(paths, band)),
      band_(band_of(path_, dataset_, paths.size() == 1 ? band : 1)),
      stored_type_(GDALGetRasterDataType(band_)),
      nodata_(nodata ? nodata : declared_nodata(band_)),
      scale_(GDALGetRasterScale(band_, nullptr)),
      offset_(GDALGetRasterOffset(band_, nullptr)),
      masked_(has_mask(band_)),
      signed_bytes_(has_signed_bytes(band_)),
      needs_decoding_(masked_ || signed_bytes_ || scale_ != 1 || offset_ != 0 ||
                      is_64_bit_integer(stored_type_) || (nodata_ && is_float_limit(*nodata_))),
      type_(choose_type()) {
  if (nodata_ && stored_type_ == GDT_Float32 && !is_float_limit(*nodata_)) {
    nodata_ = GDALAdjustValueToDataType(GDT_Float32, *nodata_, nullptr, nullptr);
  }
  if (paths.size() > 1 && nodata && declared_nodata(band_).value_or(*nodata) != *nodata) {
    throw FileError(path_,
                    "the tiles declare a nodata value, which also marks the gaps between "
                    "them, so --input-nodata cannot replace it");
  }
  std::array<double, 6> corners{};
  has_geotransform_ = GDALGetGeoTransform(dataset_.get(), corners.data()) == CE_None;
  if (!has_geotransform_) corners = {0, 1, 0, 0, 0, 1};
  transform_ = GeoTransform::from_gdal(corners.data());
  if (driver_name(dataset_) == "AAIGrid") check_ascii_grid(path_);
  if (driver_name(dataset_) == "XYZ" && stored_type_ == GDT_Float32) {
    add_notice(path_ + ": GDAL reads the values of an XYZ file as float32");
  }
  check_gdal(path_);
}

GDALDataType RasterReader::choose_type() const {
  if (GDALDataTypeIsComplex(stored_type_) != 0) throw FileError(path_, "has complex samples");
  const auto holds_samples = [&](GDALDataType type) {
    return GDALDataTypeIsConversionLossy(stored_type_, type) == 0;
  };
  if (scale_ != 1 || offset_ != 0) return GDT_Float64;
  // Decoding marks voids with NaN, which takes a floating-point type.
  if (!needs_decoding_) {
    for (const GDALDataType type : {GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Int32}) {
      if (holds_samples(type)) return type;
    }
  }
  return holds_samples(GDT_Float32) ? GDT_Float32 : GDT_Float64;
}

std::size_t RasterReader::row_bytes() const {
  return static_cast<std::size_t>(columns()) * GDALGetDataTypeSizeBytes(type_);
}

Crs RasterReader::crs() const {
  return has_geotransform_ ? keep_crs(GDALGetSpatialRef(dataset_.get())) : nullptr;
}

void RasterReader::read_rows(GDALRasterBandH band, int first_row, int row_count, GDALDataType type,
                             void* to) const {
  const CPLErr status = GDALRasterIO(band, GF_Read, 0, first_row, columns(), row_count, to,
                                     columns(), row_count, type, 0, 0);
  check_gdal(path_ + ", rows " + std::to_string(first_row) + " to " +
                 std::to_string(first_row + row_count - 1),
             status == CE_None, "cannot read");
}

template <class T>
void RasterReader::decode(std::span<T> samples, int first_row, int row_count) const {
  std::vector<std::uint8_t> mask(masked_ ? samples.size() : 0);
  if (masked_) read_rows(GDALGetMaskBand(band_), first_row, row_count, GDT_Byte, mask.data());
  const double exact_limit =
      is_64_bit_integer(stored_type_) ? 0x1p53 : std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double stored = signed_bytes_ && samples[i] > 127 ? samples[i] - 256 : samples[i];
    if (!std::isfinite(stored) || (masked_ && mask[i] == 0) ||
        (nodata_ && is_nodata(stored, *nodata_))) {
      samples[i] = std::numeric_limits<T>::quiet_NaN();
    } else if (std::abs(stored) >= exact_limit) {
      throw FileError(path_, "row " + std::to_string(first_row + i / columns()) +
                                 " has an integer of 2^53 or more, which float64 would round");
    } else {
      samples[i] = static_cast<T>(stored * scale_ + offset_);
    }
  }
}

Raster RasterReader::shape() const {
  return {.samples = null_samples(type_),
          .rows = GDALGetRasterBandYSize(band_),
          .columns = columns(),
          .nodata = needs_decoding_ ? std::nullopt : nodata_,
          .transform = transform_};
}

int RasterReader::block_rows() const {
  int columns = 0;
  int rows = 0;
  GDALGetBlockSize(band_, &columns, &rows);
  return rows;
}

void RasterReader::read(int first_row, int row_count, void* samples) const {
  // Strips end where blocks do, so that no block is decompressed twice.
  const int strip_rows =
      (static_cast<int>(strip_bytes / row_bytes()) / block_rows() + 1) * block_rows();
  for (int done = 0; done < row_count;) {
    const int row = first_row + done;
    const int count = std::min(strip_rows - row % strip_rows, row_count - done);
    void* strip = static_cast<std::byte*>(samples) + row_bytes() * done;
    read_rows(band_, row, count, type_, strip);
    const std::size_t size = static_cast<std::size_t>(count) * columns();
    if (needs_decoding_ && type_ == GDT_Float32) {
      decode(std::span(static_cast<float*>(strip), size), row, count);
    } else if (needs_decoding_) {
      decode(std::span(static_cast<double*>(strip), size), row, count);
    }
    done += count;
  }
}

}  // namespace transect::cli
