#pragma once

#include <string>
#include <vector>

#include "cli/input/source.hpp"

namespace transect::cli {

struct PointInput {
  Source source;
  std::vector<Point<double>> points{};
};

/// Reads a table with the columns x,y, or a point layer, and refuses by number a point with an
/// invalid coordinate.
[[nodiscard]] PointInput read_points(const std::string& path);

}  // namespace transect::cli
