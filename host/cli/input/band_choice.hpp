#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/gdal/dataset.hpp"

namespace transect::cli {

/// Which samples of a file to read, and how to take its grid.
struct BandChoice {
  int number = 1;                  ///< Counted from 1, among the bands of that variable and time.
  std::optional<double> nodata{};  ///< Replaces the band's own. A stored (unscaled) value.
  std::string variable{};          ///< Of a NetCDF, HDF5, Zarr or GRIB file.
  std::string time{};              ///< The start of a band's time, as `band_time` gives it.
  bool all = false;                ///< Each of those bands, in place of the `number`.
  std::optional<double> period{};  ///< By default, 360 for longitudes that go round the globe.
  bool extend = false;
};

/// The name under which GDAL opens a file's variable, if it has subdatasets. One that is the only
/// variable besides coordinates need not be named. Throws `FileError`, listing those that there
/// are.
[[nodiscard]] std::optional<std::string> subdataset_of(const std::string& path, const Dataset& file,
                                                       const std::string& variable);

/// The bands of the variable and the time. Throws `FileError` if there are none.
[[nodiscard]] std::vector<GDALRasterBandH> chosen_bands(const std::string& path,
                                                        const Dataset& dataset,
                                                        const BandChoice& choice);

}  // namespace transect::cli
