#include "backend/coordinate_table.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "transect/error.hpp"

namespace transect::detail {
namespace {

/// Point `at` of an axis that has a point between each two of `count` values, and -1 before them.
template <class Value>
double halving(std::int64_t at, std::int64_t count, const Value& value) {
  if (at % 2 == 0) return value(at / 2);
  if (at < 0) return value(0) - (value(1) - value(0)) / 2;
  if (at / 2 == count - 1) return value(count - 1) + (value(count - 1) - value(count - 2)) / 2;
  return value(at / 2) / 2 + value(at / 2 + 1) / 2;
}

/// The sign of the first step along a row.
double direction_of(const CoordinateTable& x) {
  const Coordinate at = x.view();
  for (std::int64_t row = 0; row < x.rows(); ++row) {
    for (std::int64_t column = 1; column < x.columns(); ++column) {
      const double span = at(row, x.columns() - 1) - at(row, 0);
      const double step = std::isfinite(span) ? span : at(row, column) - at(row, column - 1);
      if (std::isfinite(step)) return std::copysign(1, step);
    }
  }
  return 1;
}

}  // namespace

bool CoordinateTable::is_within(double reach) const {
  return std::ranges::none_of(
      values(), [=](double value) { return std::isfinite(value) && std::fabs(value) > reach; });
}

bool CoordinateTable::unwrap(double period) {
  // A value is compared with the one to its left, or else the last above it, or else the nearest of
  // those to either side.
  std::vector<double> above(columns_, rules::undefined<double>);
  const auto nearest_above = [&](std::int64_t column) {
    for (std::int64_t reach = 0; reach < columns_; ++reach) {
      for (const std::int64_t near : {column - reach, column + reach}) {
        if (near >= 0 && near < columns_ && !std::isnan(above[near])) return above[near];
      }
    }
    return rules::undefined<double>;
  };
  double left = rules::undefined<double>;
  bool any_moved = false;
  const Coordinate given = view();
  CoordinateTable unwrapped(rows_, columns_, [&](std::int64_t row, std::int64_t column) {
    double value = given(row, column);
    if (!std::isfinite(value)) return left = rules::undefined<double>;
    const double jump = value - (column == 0 || std::isnan(left) ? nearest_above(column) : left);
    if (std::fabs(jump) > 0.75 * period) {
      value -= period * std::round(jump / period);
      any_moved = true;
    }
    return left = above[column] = value;
  });
  if (any_moved) *this = std::move(unwrapped);
  return any_moved;
}

CoordinateTable CoordinateTable::refined(bool side_margins) const {
  const Coordinate given = view();
  const std::int64_t margin = side_margins ? 1 : 0;
  return {rows_ > 1 ? 2 * rows_ + 1 : 1, columns_ > 1 ? 2 * (columns_ + margin) - 1 : 1,
          [&](std::int64_t row, std::int64_t column) {
            return halving(rows_ > 1 ? row - 1 : 0, rows_, [&](std::int64_t r) {
              return halving(columns_ > 1 ? column - margin : 0, columns_,
                             [&](std::int64_t c) { return given(r, c); });
            });
          }};
}

double steps_short_of(double period, const CoordinateTable& x, std::int64_t row) {
  const Coordinate at = x.view();
  const double last = at(row, x.columns() - 1);
  return (period - std::fabs(last - at(row, 0))) / std::fabs(last - at(row, x.columns() - 2));
}

bool close_round(CoordinateTable& x, CoordinateTable& y, double period) {
  bool is_short = false;
  bool is_closed = false;
  for (std::int64_t row = 0; row < x.rows(); ++row) {
    const double gap = steps_short_of(period, x, row);
    if (gap < -closing_slack) {
      throw InvalidInput("the x of row " + std::to_string(row) +
                         " span more than the period; leave out the columns that overlap");
    }
    is_short = is_short || gap > closing_slack;
    is_closed = is_closed || gap <= closing_slack;
  }
  const bool wraps = is_short || !is_closed;
  const std::int64_t last = x.columns() - (wraps ? 0 : 1);
  const auto closed = [last](const CoordinateTable& open, double shift) {
    const Coordinate at = open.view();
    return CoordinateTable(open.rows(), last + 1, [&](std::int64_t row, std::int64_t column) {
      return column == last ? at(row, 0) + shift : at(row, column);
    });
  };
  x = closed(x, direction_of(x) * period);
  if (y.columns() > 1) y = closed(y, 0);
  return wraps;
}

}  // namespace transect::detail
