#pragma once

#include <memory>
#include <span>
#include <type_traits>

#include "transect/buffer.hpp"
#include "transect/rules/lattice.hpp"

namespace transect::detail {

/// The x or the y of a grid, packed row by row. A vector is a table of one row or one column. What
/// is not finite is a void. Copies share their values, which never change.
class CoordinateTable {
 public:
  /// Of `value(row, column)`. A `Coordinate` that is already packed is not copied.
  template <class Value>
  CoordinateTable(std::int64_t rows, std::int64_t columns, const Value& value)
      : rows_(rows), columns_(columns) {
    if constexpr (std::is_same_v<Value, Coordinate>) {
      values_ = value.values;
      if (value.per_row == view().per_row && value.per_column == view().per_column) return;
    }
    auto own = std::make_shared<Buffer<double>>(rows * columns);
    double* out = own->data();
    values_ = out;
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) *out++ = value(row, column);
    }
    own_ = std::move(own);
  }

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] Coordinate view() const {
    return {values_, rows_ > 1 ? columns_ : 0, columns_ > 1 ? 1 : 0};
  }
  [[nodiscard]] std::span<const double> values() const {
    return {values_, static_cast<std::size_t>(rows_ * columns_)};
  }

  /// Whether no value is farther from 0.
  [[nodiscard]] bool is_within(double reach) const;
  /// Adds whole periods where neighbours are over three quarters of one apart. Returns whether any
  /// were.
  bool unwrap(double period);
  /// With a value between each two, and half a step before and after each column and, if asked,
  /// each row.
  [[nodiscard]] CoordinateTable refined(bool side_margins) const;

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  const double* values_ = nullptr;
  std::shared_ptr<const Buffer<double>> own_;
};

/// How many of its last steps a row of unwrapped x falls short of a period. NaN if it has voids at
/// its ends.
[[nodiscard]] double steps_short_of(double period, const CoordinateTable& x, std::int64_t row);

/// Coordinates that are rounded may miss a whole period by this share of a step.
inline constexpr double closing_slack = 0.01;

/// Makes the last column lie one period on from the first. Returns whether that took a new column.
/// Throws `InvalidInput` if the columns span more than the period.
bool close_round(CoordinateTable& x, CoordinateTable& y, double period);

}  // namespace transect::detail
