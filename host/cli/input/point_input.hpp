#pragma once

#include <vector>

#include "cli/input/source.hpp"
#include "cli/input/table.hpp"

namespace transect::cli {

struct PointInput {
  Source source;
  std::vector<Point<double>> points{};
};

/// Reads a table of points or a point layer, and refuses by number a point with an
/// invalid coordinate.
[[nodiscard]] PointInput read_points(const TableFile& file);

}  // namespace transect::cli
