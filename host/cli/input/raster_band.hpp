#pragma once

#include <optional>
#include <string>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"

namespace transect::cli {

/// Counted from 1. Throws `FileError` if there is no such band.
[[nodiscard]] inline GDALRasterBandH band_of(const std::string& path, const Dataset& dataset,
                                             int band) {
  const int count = GDALGetRasterCount(dataset.get());
  if (count == 0) {
    throw FileError(path,
                    "has no band of its own; name one of the subdatasets that gdalinfo lists");
  }
  if (band > count) {
    throw FileError(path,
                    "has no band " + std::to_string(band) + ", only " + std::to_string(count));
  }
  return GDALGetRasterBand(dataset.get(), band);
}

[[nodiscard]] inline std::optional<double> declared_nodata(GDALRasterBandH band) {
  int declared = 0;
  const double nodata = GDALGetRasterNoDataValue(band, &declared);
  return declared != 0 ? std::optional(nodata) : std::nullopt;
}

}  // namespace transect::cli
