#pragma once

#include <vector>

#include "transect/raster.hpp"

namespace transect::oracle {

struct Line {
  double level;
  std::vector<Point<double>> vertices;  ///< As (column, row), by plain linear interpolation.
  bool closed;
};

/// The contract for contour lines by brute force: every cell is visited once for each level.
std::vector<Line> isolines(const Raster& raster, std::vector<double> levels);

}  // namespace transect::oracle
