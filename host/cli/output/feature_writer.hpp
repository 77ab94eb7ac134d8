#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "cli/feature.hpp"
#include "cli/gdal/crs.hpp"
#include "transect/box.hpp"

namespace transect::cli {

/// What a command writes.
struct Schema {
  std::string layer_name;
  std::vector<Field> fields;
  GeometryKind geometry;
  /// Each says whether that holds for any feature.
  bool has_z = false;
  bool has_m = false;
  bool multi = false;
  /// False where the fields are the whole answer, and the geometry only puts it on a map.
  bool geometry_in_tables = true;
  Crs crs{};
};

/// The part of the plane that a picture shows.
struct Frame {
  static constexpr double far = std::numeric_limits<double>::infinity();

  std::string title;
  bool y_down = false;
  Point<double> low{far, far};
  Point<double> high{-far, -far};

  void include(Point<double> p) {
    if (!is_finite(p)) return;
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  void include(const Segment<double>& segment) {
    include(segment.start);
    include(segment.end);
  }
  void include(std::span<const Point<double>> points) {
    for (const Point<double>& p : points) include(p);
  }
  /// All zero if nothing has been included.
  [[nodiscard]] Box box() const {
    return low.x > high.x ? Box{} : Box{low.x, low.y, high.x, high.y};
  }
};

/// How a picture draws a shape.
struct Pen {
  std::uint32_t colour;  ///< 0xRRGGBB.
  double width = 1;      ///< Of a line, or a point's diameter, in pixels.
  bool solid = false;    ///< Fills a polygon fully, within a darker outline.
};

/// Takes features one at a time. Nothing appears under the output's name until `finish`, so
/// dropping a writer abandons its file. Every fault is a `FileError`.
class FeatureWriter {
 public:
  FeatureWriter() = default;
  FeatureWriter(const FeatureWriter&) = delete;
  FeatureWriter& operator=(const FeatureWriter&) = delete;
  virtual ~FeatureWriter() = default;

  /// There is one value for each field of the schema.
  virtual void write(std::span<const Value> values, const Geometry& geometry, Pen pen) = 0;
  /// Adds a shape that is no feature to a picture. Other formats ignore it.
  virtual void sketch(const Geometry& /*geometry*/, Pen /*pen*/) {}
  virtual void sketch_disc(Point<double> /*centre*/, double /*radius*/, Pen /*pen*/) {}
  virtual void finish() = 0;
};

}  // namespace transect::cli
