#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/gdal/dataset.hpp"
#include "cli/input/sample_positions.hpp"

namespace transect::cli {

/// Where samples lie along one dimension. By default, at the centres of pixels.
struct Axis {
  double first = 0.5;
  double step = 1;
  double cells_off = 0;  ///< The farthest that a value is from that, beyond its type's rounding.
  std::vector<double> values{};
};

struct CoordinateAxes {
  Axis rows;
  Axis columns;
  bool any_given;   ///< One of the two has a coordinate variable.
  bool transposed;  ///< The rows count x or longitude.
  bool in_degrees;  ///< They are longitude and latitude.
  /// If the variable has two-dimensional longitudes and latitudes, this reads them.
  std::function<SamplePositions()> read_curvilinear;
};

/// The coordinates of a NetCDF, HDF5 or Zarr variable that is open as a raster, with its rows as
/// they are stored; nothing for another format.
[[nodiscard]] std::optional<CoordinateAxes> read_coordinate_axes(const std::string& path,
                                                                 const Dataset& raster);

}  // namespace transect::cli
