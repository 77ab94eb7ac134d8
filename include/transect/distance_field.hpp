#pragma once

#include <cstdint>
#include <limits>

#include "transect/box.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"
#include "transect/raster.hpp"
#include "transect/segments.hpp"

// A raster of distances to the nearest edge, each as `Walls::nearest` gives it.
namespace transect {

/// Square pixels that cover the bounds, starting from their top left corner (x0, y1).
struct FieldGrid {
  Box bounds;
  double cell;
  /// The strip of rows to measure, of at most 2^32 pixels. Its values are those of the whole grid.
  std::int64_t first_row = 0;
  std::int64_t most_rows = std::numeric_limits<std::int64_t>::max();

  /// Of the whole grid. Each is under 2^31.
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t columns() const;
};

/// The distances at the pixels' centres, row by row from the top.
struct DistanceField {
  Buffer<double> values;  ///< Infinite if there is no edge.
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  GeoTransform transform;

  /// To contour it. The view lasts as long as the values.
  [[nodiscard]] Raster raster() const;
};

[[nodiscard]] DistanceField distance_field(const Context& context, const Segments<double>& walls,
                                           const FieldGrid& grid);
[[nodiscard]] DistanceField distance_field(const Context& context, const LinesView& lines,
                                           const FieldGrid& grid);
/// Negative inside any polygon. Every ring's edges count, also those within another polygon.
[[nodiscard]] DistanceField distance_field(const Context& context, const PolygonView& polygons,
                                           const FieldGrid& grid);

}  // namespace transect
