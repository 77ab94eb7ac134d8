#pragma once

#include <optional>
#include <string>

#include "cli/gdal/dataset.hpp"

namespace transect::cli {

/// Where samples lie along one dimension. By default, at the centres of pixels.
struct Axis {
  double first = 0.5;
  double step = 1;
};

struct CoordinateAxes {
  Axis rows;
  Axis columns;
  bool any_given;         ///< One of the two has a coordinate variable.
  bool transposed;        ///< The rows count x or longitude.
  bool also_curvilinear;  ///< The variable names two-dimensional coordinates.
};

/// The coordinates of a NetCDF or Zarr variable that is open as a raster; nothing for another
/// format. Throws `FileError` if they are uneven.
[[nodiscard]] std::optional<CoordinateAxes> read_coordinate_axes(const std::string& path,
                                                                 const Dataset& raster);

}  // namespace transect::cli
