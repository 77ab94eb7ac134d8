#pragma once

#include <string>

namespace transect::cli {

/// GDAL reads a word such as NA in an Arc/Info ASCII grid as 0. This throws `FileError` for the
/// first one, with its line and column.
void check_ascii_grid(const std::string& path);

}  // namespace transect::cli
