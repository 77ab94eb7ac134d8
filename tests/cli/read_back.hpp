#pragma once

#include <map>
#include <string>
#include <vector>

#include "transect/rules/geometry.hpp"

namespace transect::test {

struct ReadFeature {
  std::map<std::string, std::string> cells;  ///< Reals with all their digits; empty where null.
  std::vector<Point<double>> vertices;       ///< Of a point or a line.
  std::string wkt;
  double area = 0;     ///< Of a polygon.
  bool valid = false;  ///< Whether it is a polygon that GEOS finds valid.

  [[nodiscard]] double number(const std::string& field) const { return std::stod(cells.at(field)); }
};

struct ReadLayer {
  std::vector<ReadFeature> features;
  std::string epsg;
  bool in_degrees = false;
};

/// Within 1e-5.
void expect_vertices(const ReadFeature& line, const std::vector<Point<double>>& expected);

[[nodiscard]] double total_area(const std::vector<ReadFeature>& polygons);

/// A file as GDAL shows it to other programs.
[[nodiscard]] ReadLayer read_back(const std::string& path);

}  // namespace transect::test
