#include "backend/lattice.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "backend/cell_checks.hpp"
#include "backend/coordinate_table.hpp"
#include "backend/raster_input.hpp"
#include "transect/error.hpp"

namespace transect::detail {
namespace {

constexpr double full_circle = 360;

double determinant(const GeoTransform& t) {
  return t.x_per_column * t.y_per_row - t.x_per_row * t.y_per_column;
}

/// The farthest that rounding can move a vertex, in cells along either axis of the grid.
double rounding_in_cells(const GeoTransform& t, double rows, double columns) {
  // The grid coordinate, its product and the sum of products round once each, then the whole.
  const auto error = [&](double origin, double per_column, double per_row) {
    const double reach = columns * std::fabs(per_column) + rows * std::fabs(per_row);
    return rules::roundoff<double> * (std::fabs(origin) + 4 * reach) +
           2 * std::numeric_limits<double>::denorm_min();
  };
  const double x = error(t.x0, t.x_per_column, t.x_per_row);
  const double y = error(t.y0, t.y_per_column, t.y_per_row);
  if (!std::isfinite(x + y) || !std::isnormal(determinant(t))) {
    throw InvalidInput("the geotransform is not finite, or gives cells with no area");
  }
  return std::max(x * std::fabs(t.y_per_row) + y * std::fabs(t.x_per_row),
                  x * std::fabs(t.y_per_column) + y * std::fabs(t.x_per_column)) /
         std::fabs(determinant(t));
}

/// The `step` for cells in which rounding moves a vertex so far, if they are large enough.
std::optional<double> step_for(double rounding, bool upright, bool refined) {
  // The fraction along an edge has four roundings of its own.
  rounding += 4 * rules::roundoff<double>;
  // In an upright grid, crossings stay exactly on their edges. In any other, rounding also moves
  // them sideways, towards a chord that may be as near as step (step + margin) / sqrt(2). Across
  // the four cells of a refined lattice, that is half as far.
  if (refined && !upright) rounding *= 2;
  if (!(rounding * (upright ? 1 : 4) < rules::rounding_allowance)) return std::nullopt;
  constexpr double half_margin = rules::edge_margin / 2;
  return upright ? 2 * rounding : std::sqrt(half_margin * half_margin + 4 * rounding) - half_margin;
}

void refine(LatticeShape& shape, bool periodic) {
  shape.rows = 2 * shape.rows + 1;
  shape.columns = 2 * shape.columns + (periodic ? -1 : 1);
  shape.refinement = {true, periodic ? 0 : 1, static_cast<std::int32_t>(shape.rows - 1),
                      static_cast<std::int32_t>(shape.columns - 1)};
}

struct Tables {
  CoordinateTable x;
  CoordinateTable y;
};

Tables tables_of(std::int64_t rows, std::int64_t columns, const GeoTransform& transform,
                 const GridLayout& grid) {
  if (grid.x.values == nullptr) {
    if (transform.x_per_row != 0 || transform.y_per_column != 0) {
      throw InvalidInput("with a period, x must go by column alone and y by row alone");
    }
    const auto x = [&](std::int64_t, std::int64_t column) {
      return transform(static_cast<double>(column), 0).x;
    };
    const auto y = [&](std::int64_t row, std::int64_t) {
      return transform(0, static_cast<double>(row)).y;
    };
    return {{1, columns, x}, {rows, 1, y}};
  }
  if (grid.x.per_row == 0 && grid.y.per_column == 0) {
    return {{1, columns, grid.x}, {rows, 1, grid.y}};
  }
  if (grid.x.per_column == 0 && grid.y.per_row == 0 && grid.period == 0) {
    return {{rows, 1, grid.x}, {1, columns, grid.y}};
  }
  return {{rows, columns, grid.x}, {rows, columns, grid.y}};
}

/// Closes and refines the grid as asked. Gives the lattice, or what is wrong with it.
std::variant<Lattice, std::string> settled(const Workers& workers, std::int64_t rows,
                                           std::int64_t columns, Tables tables,
                                           const GridLayout& grid) {
  Lattice lattice{{.rows = rows, .columns = columns}};
  const bool periodic = grid.period != 0;
  if (periodic) {
    lattice.wraps = close_round(tables.x, tables.y, grid.period);
    lattice.columns += lattice.wraps ? 1 : 0;
  }
  if (grid.extend) {
    refine(lattice, periodic);
    tables = {tables.x.refined(!periodic), tables.y.refined(!periodic)};
  }
  check_size(lattice.rows, lattice.columns);
  lattice.positions = {tables.x.view(), tables.y.view()};
  lattice.x_values = tables.x.values();
  lattice.y_values = tables.y.values();
  lattice.storage = std::make_shared<Tables>(std::move(tables));

  const CellReport cells = check_cells(workers, lattice);
  if (!cells.fault.empty()) return cells.fault;
  const auto step = step_for(cells.rounding, !lattice.positions.bend(), grid.extend);
  if (!step) {
    return "float64 output coordinates are too coarse for the cell at " +
           lattice.place_of(rules::row_of(cells.tightest), rules::column_of(cells.tightest)) +
           ", which is so small or thin and so far from the origin";
  }
  lattice.step = *step;
  lattice.mirrored = cells.mirrored;
  lattice.has_voids = cells.has_voids;
  return lattice;
}

}  // namespace

Samples LatticeShape::value_type(const Samples& raster) const {
  if (!resamples()) return samples_at(raster, nullptr);
  if (refinement.on) return static_cast<const double*>(nullptr);
  return std::visit(
      []<class Sample>(const Sample*) -> Samples {
        return static_cast<const rules::Value<Sample>*>(nullptr);
      },
      raster);
}

Seams LatticeShape::seams_of(Seams window) const {
  if (!refinement.on) return window;
  if (window.first_row > 0) window.first_row = 2 * window.first_row + 1;
  if (window.first_column > 0) {
    window.first_column = 2 * window.first_column + refinement.first_sample_column;
  }
  return window;
}

rules::Resampling Lattice::resampling(std::int64_t window_rows, std::int64_t window_columns,
                                      Seams window, std::int32_t panes) const {
  if (wraps) ++window_columns;
  if (refinement.on) {
    const auto with_margins = [](std::int64_t size, int margin, bool before, bool after) {
      return 2 * size - 1 + (before ? margin : 0) + (after ? margin : 0);
    };
    window_rows = with_margins(window_rows, 1, window.first_row == 0, !window.goes_on);
    window_columns = with_margins(window_columns, refinement.first_sample_column,
                                  window.first_column == 0, !window.goes_on_right);
  }
  check_size(window_rows * panes, window_columns);
  const Seams place = seams_of(window);
  return {static_cast<std::int32_t>(window_rows),
          static_cast<std::int32_t>(window_columns),
          panes,
          place.first_row,
          place.first_column,
          wraps,
          refinement,
          has_voids ? positions : rules::Positions{}};
}

Lattice even_lattice(std::int64_t rows, std::int64_t columns, const GeoTransform& transform,
                     bool extend) {
  Lattice lattice{{.rows = rows, .columns = columns, .transform = transform}};
  const GeoTransform& t = transform;
  if (extend && rows * columns > 0) {
    refine(lattice, false);
    check_size(lattice.rows, lattice.columns);
    const Point<double> corner = t(-0.5, -0.5);
    lattice.transform = {corner.x, t.x_per_column / 2, t.x_per_row / 2,
                         corner.y, t.y_per_column / 2, t.y_per_row / 2};
  }
  const bool upright =
      (t.x_per_row == 0 && t.y_per_column == 0) || (t.x_per_column == 0 && t.y_per_row == 0);
  const double rounding = rounding_in_cells(lattice.transform, static_cast<double>(lattice.rows),
                                            static_cast<double>(lattice.columns));
  const std::optional<double> step = step_for(rounding, upright, extend);
  if (!step) {
    throw InvalidInput(
        "float64 output coordinates are too coarse for cells so small and so far from the origin; "
        "use a geotransform whose origin is nearer the raster");
  }
  lattice.step = *step;
  lattice.mirrored = determinant(transform) < 0;
  return lattice;
}

Lattice lattice_of(const Workers& workers, std::int64_t rows, std::int64_t columns,
                   const GeoTransform& transform, const GridLayout& grid) {
  if (!(grid.period >= 0 && rules::is_finite(grid.period))) {
    throw InvalidInput("the period must be finite and not negative");
  }
  if (rows * columns > 0 && (grid.x.values == nullptr) != (grid.y.values == nullptr)) {
    throw InvalidInput("a grid has both x and y, or neither");
  }
  if (grid.x.values == nullptr && grid.period == 0) {
    return even_lattice(rows, columns, transform, grid.extend);
  }
  // One position does not tell how large its pixel is.
  if (std::min(rows, columns) < 2) return even_lattice(rows, columns, {});

  Tables tables = tables_of(rows, columns, transform, grid);
  if (grid.period != 0) tables.x.unwrap(grid.period);
  auto outcome = settled(workers, rows, columns, tables, grid);
  // What looks like a fold may be longitudes that pass 180 or 360 degrees.
  if (std::holds_alternative<std::string>(outcome) && grid.period == 0 &&
      tables.x.is_within(full_circle) && tables.y.is_within(full_circle / 4) &&
      tables.x.unwrap(full_circle)) {
    outcome = settled(workers, rows, columns, tables, grid);
  }
  if (const auto* fault = std::get_if<std::string>(&outcome)) throw InvalidInput(*fault);
  return std::get<Lattice>(std::move(outcome));
}

}  // namespace transect::detail
