#pragma once

#include <gdal.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace transect::test {

/// A GeoJSON layer. Each feature is its geometry, and then its properties if it has any.
[[nodiscard]] std::string geojson(const std::vector<std::vector<std::string>>& features,
                                  int epsg = 32618);
/// An Arc/Info ASCII grid with unit cells and its lower left corner at the origin.
[[nodiscard]] std::string ascii_grid(int columns, int rows, std::string_view body);

/// A raster that is two samples wide.
struct Tiff {
  GDALDataType type;
  std::vector<double> samples;
  std::optional<std::array<double, 6>> geotransform{};
  const char* crs = nullptr;
  std::optional<double> nodata{};
  double scale = 1;
  double offset = 0;
  std::vector<double> alpha{};  ///< A second band.
  std::vector<double> mask{};
};

void write_tiff(const std::string& path, const Tiff& tiff);

}  // namespace transect::test
