#pragma once

#include <cpl_string.h>

#include <string>

#include "cli/gdal/crs.hpp"

// Readers take GeoJSON without a "crs" member for WGS 84, and GDAL writes one only for an EPSG
// code. It does read WKT there. It also copies any member but "crs" from its options, so ours is
// written under another name and renamed afterwards.
namespace transect::cli {

/// If the driver would not name the CRS, or that there is none, adds the layer creation options
/// that do and returns true.
[[nodiscard]] bool add_crs_member(CPLStringList& options, const Crs& crs);

/// Gives that member its name in the finished file.
void rename_crs_member(const std::string& path);

}  // namespace transect::cli
