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

constexpr double void_cell = -1;

/// The rounding in the cell whose first corner is `x[0], y[0]`, in tables so wide. It is infinite
/// unless each corner turns as the sign says. The doubt exceeds the error of a turn, so a rounding
/// that is small enough to be accepted also proves those signs.
TRANSECT_RULE double rounding_in(const double* x, const double* y, std::int64_t width,
                                 double sign) {
  const auto side = [=](std::int64_t from, std::int64_t to) {
    return Point<double>{x[to] - x[from], y[to] - y[from]};
  };
  const auto turn = [=](Point<double> u, Point<double> v) {
    return sign * (u.x * v.y - u.y * v.x);
  };
  Point<double> top = side(0, 1);
  Point<double> bottom = side(width, width + 1);
  Point<double> left = side(0, width);
  Point<double> right = side(1, width + 1);
  const double least = rules::lesser(rules::lesser(turn(top, left), turn(top, right)),
                                     rules::lesser(turn(bottom, left), turn(bottom, right)));
  const double wide =
      (std::fabs(top.x) + std::fabs(bottom.x) + (std::fabs(left.x) + std::fabs(right.x))) / 2;
  const double high =
      (std::fabs(top.y) + std::fabs(bottom.y) + (std::fabs(left.y) + std::fabs(right.y))) / 2;
  const double doubt = vertex_error(x[0], wide) * high + vertex_error(y[0], high) * wide +
                       rules::smallest_normal<double>;
  const double share = doubt / least;
  const double rounding = share > 0 ? share : rules::endless<double>;
  return wide + high <= rules::largest<double> ? rounding : void_cell;
}

double rounding_at(const Lattice& lattice, std::int64_t row, std::int64_t column, bool mirrored) {
  const std::int64_t first = row * lattice.columns + column;
  return rounding_in(&lattice.x_values[first], &lattice.y_values[first], lattice.columns,
                     mirrored ? -1 : 1);
}

/// The way that most cells turn, among so many of the rows and columns.
bool mostly_mirrored(const Lattice& lattice, std::int64_t each_way) {
  std::int64_t votes = 0;
  for (std::int64_t row = 0; row + 1 < lattice.rows; row += 1 + lattice.rows / each_way) {
    for (std::int64_t column = 0; column + 1 < lattice.columns;
         column += 1 + lattice.columns / each_way) {
      votes += std::isinf(rounding_at(lattice, row, column, false)) ? 1 : 0;
      votes -= std::isinf(rounding_at(lattice, row, column, true)) ? 1 : 0;
    }
  }
  return votes > 0;
}

/// The extremes of some roundings' bits, which are ordered as they are and vectorise better. Only a
/// void's are negative.
struct RowBits {
  std::int64_t least = 0;
  std::int64_t most = 0;
};

RowBits check_row(const double* __restrict x, const double* __restrict y, std::int64_t width,
                  double sign) {
  RowBits row;
  for (std::int64_t column = 0; column < width - 1; ++column) {
    const auto bits =
        static_cast<std::int64_t>(rules::bits_of(rounding_in(x + column, y + column, width, sign)));
    row.least = rules::lesser(row.least, bits);
    row.most = rules::greater(row.most, bits);
  }
  return row;
}

CellReport check_quadrilaterals(const Workers& workers, const Lattice& lattice, bool mirrored) {
  std::vector<RowBits> rows(lattice.rows - 1);
  const std::int64_t width = lattice.columns;
  workers.for_ranges(rows.size(), 1 + (1 << 16) / width, [&](std::size_t first, std::size_t last) {
    cpu::vectorised(workers.instruction_set(), [&] {
      for (std::size_t row = first; row < last; ++row) {
        rows[row] = check_row(&lattice.x_values[row * width], &lattice.y_values[row * width], width,
                              mirrored ? -1 : 1);
      }
    });
  });

  const auto worst = std::ranges::max_element(rows, {}, &RowBits::most);
  CellReport report{{},
                    mirrored,
                    std::ranges::any_of(rows, [](RowBits row) { return row.least < 0; }),
                    rules::from_bits(worst->most)};
  const std::int64_t row = worst - rows.begin();
  std::int64_t column = 0;
  while (column + 2 < width && rounding_at(lattice, row, column, mirrored) < report.rounding) {
    ++column;
  }
  report.tightest = rules::grid_point(row, column);
  if (std::isinf(report.rounding)) {
    report.fault = "the cell at " + lattice.place_of(row, column) +
                   " is folded, concave or flat; to leave it out, make one of its corners a void";
  }
  return report;
}

}  // namespace

CellReport check_cells(const Workers& workers, const Lattice& lattice) {
  if (!lattice.positions.bend()) return check_vectors(lattice);
  CellReport report = check_quadrilaterals(workers, lattice, mostly_mirrored(lattice, 4));
  if (report.fault.empty()) return report;
  // The few cells that were asked may have been voids, or the faulty ones.
  return check_quadrilaterals(workers, lattice, mostly_mirrored(lattice, 4 * max_raster_side));
}

}  // namespace transect::detail
