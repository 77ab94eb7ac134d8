#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

/// Where the samples of a grid lie that no geotransform describes. NaN is a void.
struct SamplePositions {
  enum class Layout : std::uint8_t { x_by_column, x_by_row, each_sample };

  Layout layout;
  std::vector<double> x;
  std::vector<double> y;

  /// It points into this object.
  [[nodiscard]] GridLayout grid(std::int64_t columns) const;
};

struct Geolocation {
  SamplePositions positions;
  Crs crs;
};

/// The arrays that GDAL's GEOLOCATION metadata names, if there is any. Throws `FileError` unless
/// they give each sample a position.
[[nodiscard]] std::optional<Geolocation> read_geolocation(const std::string& path,
                                                          const Dataset& raster);

}  // namespace transect::cli
