#pragma once

#include <gdal.h>

#include <string>

namespace transect::cli {

/// The time of a NetCDF or GRIB band, such as 2024-01-31T06:00:00, in UTC. In a calendar other than
/// the Gregorian, it is the stored number. Empty if the band has none.
[[nodiscard]] std::string band_time(GDALRasterBandH band);

}  // namespace transect::cli
