#pragma once

#include <gdal.h>

#include <string>
#include <vector>

namespace transect::cli {

/// The user's options for a GDAL driver, each NAME=VALUE.
struct CreationOptions {
  std::vector<std::string> dataset{};
  std::vector<std::string> layer{};
};

/// Throws `InvalidInput` for an option that the driver would ignore.
void check_creation_options(GDALDriverH driver, const CreationOptions& options, bool raster);

}  // namespace transect::cli
