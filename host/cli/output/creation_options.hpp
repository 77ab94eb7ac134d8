#pragma once

#include <cpl_string.h>
#include <gdal.h>

#include <string>
#include <vector>

namespace transect::cli {

/// The user's options for a GDAL driver, each NAME=VALUE.
struct CreationOptions {
  std::vector<std::string> dataset{};
  std::vector<std::string> layer{};
};

[[nodiscard]] inline CPLStringList list_of(const std::vector<std::string>& options) {
  CPLStringList list;
  for (const std::string& option : options) list.AddString(option.c_str());
  return list;
}

/// Throws `InvalidInput` for an option that the driver would ignore.
void check_creation_options(GDALDriverH driver, const CreationOptions& options, bool raster);

}  // namespace transect::cli
