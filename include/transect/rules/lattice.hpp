#pragma once

#include "transect/rules/cell.hpp"

// The *lattice* is the grid that marching squares runs on. It is the raster's own, unless:
//
// - The raster is periodic. Its first column is then repeated after its last.
// - The raster is extended. The lattice is then *refined*: it also has a point on each edge and at
//   each corner of the pixels, so that a pixel is four cells, and a void leaves out just its own.
//   Between four samples that are not voids, vertices on the added edges are dropped again, which
//   leaves the lines of the raster's own grid.
namespace transect {

/// The x or the y of every sample. That of sample [r, c] is `values[r * per_row + c * per_column]`.
struct Coordinate {
  const double* values = nullptr;
  std::int64_t per_row = 0;
  std::int64_t per_column = 0;

  static Coordinate of_columns(const double* values) { return {values, 0, 1}; }
  static Coordinate of_rows(const double* values) { return {values, 1, 0}; }
  static Coordinate of_samples(const double* values, std::int64_t columns) {
    return {values, columns, 1};
  }

  TRANSECT_RULE double operator()(std::int64_t row, std::int64_t column) const {
    return values[row * per_row + column * per_column];
  }
};

namespace rules {

TRANSECT_RULE bool is_finite(double value) { return std::fabs(value) <= largest<double>; }

/// Where the points of a lattice lie, from some row and column on. Null for an even grid.
struct Positions {
  Coordinate x{};
  Coordinate y{};
  std::int32_t first_row = 0;
  std::int32_t first_column = 0;

  [[nodiscard]] TRANSECT_RULE bool given() const { return x.values != nullptr; }
  /// Whether rows and columns may change direction at any point.
  [[nodiscard]] TRANSECT_RULE bool bend() const { return (x.per_row != 0) & (x.per_column != 0); }

  TRANSECT_RULE Point<double> operator()(std::int32_t row, std::int32_t column) const {
    return {x(row - first_row, column - first_column), y(row - first_row, column - first_column)};
  }
  [[nodiscard]] TRANSECT_RULE bool is_void(std::int32_t row, std::int32_t column) const {
    Point<double> point = (*this)(row, column);
    return !(is_finite(point.x) & is_finite(point.y));
  }
};

TRANSECT_RULE Point<double> part_way(Point<double> from, Point<double> to, double fraction) {
  return {from.x + fraction * (to.x - from.x), from.y + fraction * (to.y - from.y)};
}

/// The x of a vertex that is to be dropped from the finished shapes.
inline constexpr double dropped = endless<double>;

/// Tells the points of a refined lattice apart. Samples lie in its odd rows.
struct Refinement {
  bool on = false;
  std::int32_t first_sample_column = 0;  ///< 0 if a periodic raster has no margin there, or else 1.
  std::int32_t last_row = 0;
  std::int32_t last_column = 0;

  [[nodiscard]] TRANSECT_RULE bool is_pixel_corner(std::int32_t row, std::int32_t column) const {
    return ((row & 1) == 0) & ((column & 1) != first_sample_column);
  }
  /// Whether a pixel corner has a sample on each of its diagonals.
  [[nodiscard]] TRANSECT_RULE bool is_inner(std::int32_t row, std::int32_t column) const {
    return (row > 0) & (row < last_row) & (column > 0) & (column < last_column);
  }
  /// Whether the first corner of a cell lies on the diagonal from its sample to its pixel corner.
  [[nodiscard]] TRANSECT_RULE bool leads_from_sample(std::int32_t row, std::int32_t column) const {
    return ((row + column + first_sample_column) & 1) != 0;
  }
};

/// The value on the edge between two pixels, NaN being a void: the mean of those that count.
TRANSECT_RULE double edge_value(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return clamped(a / 2 + b / 2, lesser(a, b), greater(a, b));
}

/// The same at the corner of four pixels, which are given row by row.
TRANSECT_RULE double corner_value(double a, double b, double c, double d) {
  const double top = edge_value(a, b);
  const double bottom = edge_value(c, d);
  const int above = (std::isnan(a) ? 0 : 1) + (std::isnan(b) ? 0 : 1);
  const int below = (std::isnan(c) ? 0 : 1) + (std::isnan(d) ? 0 : 1);
  if (above + below != 3) return edge_value(top, bottom);
  // In quarters, which cannot overflow.
  return clamped((top / 4 * above + bottom / 4 * below) / 3 * 4, lesser(top, bottom),
                 greater(top, bottom));
}

/// How to make the values of a lattice from some rows and columns of a raster.
struct Resampling {
  std::int32_t rows;  ///< Of the result, or of each of its panes.
  std::int32_t columns;
  std::int32_t panes;
  std::int32_t first_row;  ///< In the whole lattice.
  std::int32_t first_column;
  bool wraps;  ///< The raster's first column also follows its last.
  Refinement refinement;
  Positions voids;  ///< Null unless some are voids.
};

}  // namespace rules
}  // namespace transect
