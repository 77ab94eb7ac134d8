#include "backend/cell_checks.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "transect/vectorised.hpp"

namespace transect::detail {
namespace {

/// A vertex has the roundings of a difference and a product, and then of the sum. Of the fourth
/// `extent`, part covers the far end of the edge.
TRANSECT_RULE double vertex_error(double start, double extent) {
  return rules::roundoff<double> * (std::fabs(start) + 4 * extent);
}

/// Adds one of two vectors to the report. Returns whether it descends.
bool check_vector(const Lattice& lattice, const char* name, std::span<const double> values,
                  bool by_row, CellReport& report) {
  double direction = 0;
  std::size_t before = values.size();
  for (std::size_t i = 0; i < values.size() && report.fault.empty(); ++i) {
    if (!std::isfinite(values[i])) {
      report.has_voids = true;
      continue;
    }
    if (const std::size_t last = std::exchange(before, i); last < i) {
      const double step = values[i] - values[last];
      const auto row = static_cast<std::int64_t>(by_row ? last : 0);
      const auto column = static_cast<std::int64_t>(by_row ? 0 : last);
      if (direction == 0) direction = std::copysign(1, step);
      if (!(step * direction > 0)) {
        report.fault = std::string(name) + " must rise or fall throughout, but does not after " +
                       lattice.place_of(row, column);
      }
      const double rounding =
          std::isnormal(step) ? vertex_error(values[last], std::fabs(step)) / std::fabs(step) : 1;
      if (rounding > report.rounding) {
        report.rounding = rounding;
        report.tightest = rules::grid_point(row, column);
      }
    }
  }
  return direction < 0;
}

CellReport check_vectors(const Lattice& lattice) {
  CellReport report;
  const bool transposed = lattice.positions.x.per_row != 0;
  const bool x_falls = check_vector(lattice, "x", lattice.x_values, transposed, report);
  const bool y_falls = check_vector(lattice, "y", lattice.y_values, !transposed, report);
  report.mirrored = (x_falls != y_falls) != transposed;
  return report;
}

/// The cell whose first corner is `x[0], y[0]`, in tables so wide.
class Quadrilateral {
 public:
  TRANSECT_RULE Quadrilateral(const double* x, const double* y, std::int64_t width) {
    const auto side = [&](std::int64_t from, std::int64_t to) {
      return Point<double>{x[to] - x[from], y[to] - y[from]};
    };
    const auto cross = [](Point<double> u, Point<double> v) { return u.x * v.y - u.y * v.x; };
    Point<double> top = side(0, 1);
    Point<double> bottom = side(width, width + 1);
    Point<double> left = side(0, width);
    Point<double> right = side(1, width + 1);
    least_turn_ = rules::lesser(rules::lesser(cross(top, left), cross(top, right)),
                                rules::lesser(cross(bottom, left), cross(bottom, right)));
    most_turn_ = rules::greater(rules::greater(cross(top, left), cross(top, right)),
                                rules::greater(cross(bottom, left), cross(bottom, right)));
    const double wide =
        (std::fabs(top.x) + std::fabs(bottom.x) + (std::fabs(left.x) + std::fabs(right.x))) / 2;
    const double high =
        (std::fabs(top.y) + std::fabs(bottom.y) + (std::fabs(left.y) + std::fabs(right.y))) / 2;
    is_void_ = !(wide + high <= rules::largest<double>);
    doubt_ = vertex_error(x[0], wide) * high + vertex_error(y[0], high) * wide +
             rules::smallest_normal<double>;
  }

  [[nodiscard]] TRANSECT_RULE bool is_void() const { return is_void_; }
  /// Twice the area of its smallest corner triangle; negative if one turns the wrong way.
  [[nodiscard]] TRANSECT_RULE double turn(bool mirrored) const {
    return mirrored ? -most_turn_ : least_turn_;
  }
  /// Infinite unless the cell is convex. The doubt exceeds the error of a turn, so a rounding that
  /// is small enough to be accepted also proves the sign.
  [[nodiscard]] TRANSECT_RULE double rounding(bool mirrored) const {
    const double share = doubt_ / turn(mirrored);
    const bool is_convex = (share > 0) & (share < rules::largest<double>);
    return is_void_ ? 0 : is_convex ? share : rules::endless<double>;
  }

 private:
  double least_turn_;
  double most_turn_;
  double doubt_;
  bool is_void_;
};

Quadrilateral cell_at(const Lattice& lattice, std::int64_t row, std::int64_t column) {
  const std::int64_t first = row * lattice.columns + column;
  return {&lattice.x_values[first], &lattice.y_values[first], lattice.columns};
}

/// The way that most cells turn, among so many of the rows and columns.
bool mostly_mirrored(const Lattice& lattice, std::int64_t each_way) {
  std::int64_t votes = 0;
  for (std::int64_t row = 0; row + 1 < lattice.rows; row += 1 + lattice.rows / each_way) {
    for (std::int64_t column = 0; column + 1 < lattice.columns;
         column += 1 + lattice.columns / each_way) {
      const Quadrilateral cell = cell_at(lattice, row, column);
      if (!cell.is_void()) votes += (cell.turn(true) > 0 ? 1 : 0) - (cell.turn(false) > 0 ? 1 : 0);
    }
  }
  return votes > 0;
}

CellReport check_quadrilaterals(const Workers& workers, const Lattice& lattice, bool mirrored) {
  struct Row {
    // Roundings are not negative, so they are ordered as their bits are, whose maximum vectorises.
    std::int64_t rounding;
    std::int64_t voids;
  };
  std::vector<Row> rows(lattice.rows - 1);
  const std::int64_t width = lattice.columns;
  const auto check_row = [&, width, mirrored](std::size_t row) {
    const double* __restrict x = &lattice.x_values[row * width];
    const double* __restrict y = &lattice.y_values[row * width];
    std::int64_t worst = 0;
    std::int64_t voids = 0;
    for (std::int64_t column = 0; column < width - 1; ++column) {
      Quadrilateral cell(x + column, y + column, width);
      worst =
          rules::greater(worst, static_cast<std::int64_t>(rules::bits_of(cell.rounding(mirrored))));
      voids += cell.is_void() ? 1 : 0;
    }
    rows[row] = {worst, voids};
  };
  workers.for_ranges(rows.size(), 1 + (1 << 16) / width, [&](std::size_t first, std::size_t last) {
    cpu::vectorised(workers.instruction_set(), [&] {
      for (std::size_t row = first; row < last; ++row) check_row(row);
    });
  });

  const auto worst = std::ranges::max_element(rows, {}, &Row::rounding);
  CellReport report{{},
                    mirrored,
                    std::ranges::any_of(rows, [](const Row& row) { return row.voids != 0; }),
                    rules::from_bits(worst->rounding)};
  const std::int64_t row = worst - rows.begin();
  std::int64_t column = 0;
  while (column + 2 < width && cell_at(lattice, row, column).rounding(mirrored) < report.rounding) {
    ++column;
  }
  report.tightest = rules::grid_point(row, column);
  if (std::isinf(report.rounding)) {
    report.fault = "the cell at " + lattice.place_of(row, column) +
                   " is folded, concave or flat; to leave it out, make a corner's position NaN";
  }
  return report;
}

}  // namespace

CellReport check_cells(const Workers& workers, const Lattice& lattice) {
  if (!lattice.positions.bend()) return check_vectors(lattice);
  const CellReport report = check_quadrilaterals(workers, lattice, mostly_mirrored(lattice, 4));
  if (report.fault.empty()) return report;
  // The few cells that were asked may have been voids, or the faulty ones.
  return check_quadrilaterals(workers, lattice, mostly_mirrored(lattice, 4 * max_raster_side));
}

}  // namespace transect::detail
