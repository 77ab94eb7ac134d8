#pragma once

#include <string>

// Several of GDAL's drivers, GeoJSON among them, ignore what their writes return, so on a full disk
// they leave a cut file and report success. Writing through this file system shows every failure.
namespace transect::cli {

/// The name under which GDAL writes the absolute `path` with checks.
[[nodiscard]] std::string checked_path(const std::string& path);

/// The `errno` of the first checked write that failed since the last call, or 0.
[[nodiscard]] int take_write_failure();

}  // namespace transect::cli
