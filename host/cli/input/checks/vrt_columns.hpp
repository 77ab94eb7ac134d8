#pragma once

#include <string>

namespace transect::cli {

/// Checks the text cells of its sources that an OGR VRT file takes as coordinates or as WKT, since
/// GDAL reads a word there as 0. Throws `FileError`.
void check_vrt_columns(const std::string& path);

}  // namespace transect::cli
