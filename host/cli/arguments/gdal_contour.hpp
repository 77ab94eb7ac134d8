#pragma once

#include <string>
#include <vector>

namespace transect::cli {

/// Rewrites gdal_contour's options, where they follow `contour`, as this program's.
[[nodiscard]] std::vector<std::string> respell_gdal_contour(const std::vector<std::string>& words);

}  // namespace transect::cli
