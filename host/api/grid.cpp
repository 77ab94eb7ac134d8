#include "api/grid.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "api/grid_outline.hpp"
#include "backend/context_state.hpp"
#include "backend/coordinate_table.hpp"
#include "backend/raster_input.hpp"
#include "stream/row_blocks.hpp"

namespace transect {
namespace detail {
namespace {

using VisitRows = std::function<void(const stream::RowBlock&)>;

bool is_curvilinear(const GridLayout& grid) {
  const auto varies_both_ways = [](Coordinate values) {
    return values.per_row != 0 && values.per_column != 0;
  };
  return grid.x.values != nullptr && grid.y.values != nullptr &&
         (varies_both_ways(grid.x) || varies_both_ways(grid.y));
}

Box finite_bounds(std::span<const double> xs, std::span<const double> ys) {
  rules::Extremes<double> x;
  rules::Extremes<double> y;
  for (const double value : xs) x.add(value, !std::isfinite(value));
  for (const double value : ys) y.add(value, !std::isfinite(value));
  return x.low > x.high || y.low > y.high ? Box{} : Box{x.low, y.low, x.high, y.high};
}

Lattice lattice_as_given(const Context& context, const Raster& shape) {
  Lattice lattice =
      lattice_of(context.state().workers(), shape.rows, shape.columns, shape.transform, shape.grid);
  if (lattice.positions.bend()) check_outline(context, lattice);
  return lattice;
}

/// `for_rows(visit)` gives the samples of one raster of this shape after another.
Lattice lattice_or_that_of_samples(const Context& context, Raster shape,
                                   const std::function<void(const VisitRows&)>& for_rows) {
  check_size(shape.rows, shape.columns);
  try {
    return lattice_as_given(context, shape);
  } catch (const InvalidInput&) {
    if (!is_curvilinear(shape.grid)) throw;
  }
  std::vector<double> x(shape.rows * shape.columns, rules::undefined<double>);
  for_rows([&](const stream::RowBlock& block) {
    const auto keep_positions = [&](const auto& samples) {
      for (std::int64_t i = 0; i < samples.rows; ++i) {
        const std::int64_t row = (block.first_row + i) % shape.rows;
        for (std::int64_t column = 0; column < shape.columns; ++column) {
          if (samples.is_void(samples[rules::grid_point(i, column)])) continue;
          x[row * shape.columns + column] = shape.grid.x(row, column);
        }
      }
    };
    std::visit(keep_positions, checked_samples(block.raster));
  });
  shape.grid.x = Coordinate::of_samples(x.data(), shape.columns);
  Lattice lattice = lattice_as_given(context, shape);
  lattice.storage = std::make_shared<std::pair<std::shared_ptr<const void>, std::vector<double>>>(
      std::move(lattice.storage), std::move(x));
  return lattice;
}

void visit_on_host(const Context& /*context*/, const Raster& raster, const VisitRows& visit) {
  visit({raster, 0});
}

void visit_on_host(const Context& context, const DeviceRaster& raster, const VisitRows& visit) {
  const auto download_rows = [&]<class Sample>(const rules::SampleGrid<Sample>& samples) {
    const std::int64_t reach = (samples.rows - 1) * samples.row_stride;
    const std::int64_t lowest = std::min<std::int64_t>(reach, 0);
    const Buffer<Sample> copy =
        download(context, DeviceSpan(samples.data + lowest, std::abs(reach) + samples.columns));
    visit(
        {{copy.data() - lowest, raster.rows, raster.columns, raster.row_stride, raster.nodata}, 0});
  };
  if (raster.rows > 0) std::visit(download_rows, checked_samples(raster));
}

}  // namespace

template <Memory Where>
Lattice checked_lattice(const Context& context, const BasicRaster<Where>& raster,
                        std::int64_t count) {
  const Raster shape{.rows = raster.rows,
                     .columns = raster.columns,
                     .transform = raster.transform,
                     .grid = raster.grid};
  return lattice_or_that_of_samples(context, shape, [&](const VisitRows& visit) {
    visit_on_host(context, as_one(BasicRasterStack(raster, count)), visit);
  });
}

template Lattice checked_lattice(const Context&, const Raster&, std::int64_t);
template Lattice checked_lattice(const Context&, const DeviceRaster&, std::int64_t);

Lattice checked_lattice(const Context& context, const RasterSource& source,
                        const StreamOptions& options) {
  return lattice_or_that_of_samples(context, source.shape, [&](const VisitRows& visit) {
    stream::for_row_blocks(source, options.memory, visit);
  });
}

}  // namespace detail

bool has_cells(const Raster& raster) {
  const GridLayout& grid = raster.grid;
  const bool fills_pixels = grid.extend && grid.x.values == nullptr && grid.period == 0;
  return std::min(raster.rows, raster.columns) >= (fills_pixels ? 1 : 2);
}

bool goes_round(const Raster& raster, double period) {
  const GeoTransform& t = raster.transform;
  const Coordinate given = raster.grid.x;
  const bool is_even = given.values == nullptr;
  if (raster.rows < 1 || raster.columns < 3) return false;
  if (is_even && (t.x_per_row != 0 || t.y_per_column != 0)) return false;
  const std::int64_t rows = is_even || given.per_row == 0 ? 1 : raster.rows;
  bool any_does = false;
  for (std::int64_t row = 0; row < rows; ++row) {
    detail::CoordinateTable x(1, raster.columns, [&](std::int64_t, std::int64_t column) {
      return is_even ? t(static_cast<double>(column), 0).x : given(row, column);
    });
    x.unwrap(period);
    // A grid that lacks even one column is two steps short.
    const double gap = detail::steps_short_of(period, x, 0);
    if (gap < -detail::closing_slack || gap > 1.5) return false;
    any_does = any_does || !std::isnan(gap);
  }
  return any_does;
}

Box extent(const Context& context, const Raster& raster) {
  detail::check_size(raster.rows, raster.columns);
  detail::Lattice lattice;
  try {
    lattice = detail::lattice_of(context.state().workers(), raster.rows, raster.columns,
                                 raster.transform, raster.grid);
  } catch (const InvalidInput&) {
    // Only the samples can tell whether the faulty cells count.
    if (!detail::is_curvilinear(raster.grid)) throw;
    const detail::CoordinateTable xs(raster.rows, raster.columns, raster.grid.x);
    const detail::CoordinateTable ys(raster.rows, raster.columns, raster.grid.y);
    return detail::finite_bounds(xs.values(), ys.values());
  }
  if (lattice.positions.given()) return detail::finite_bounds(lattice.x_values, lattice.y_values);
  std::vector<double> x;
  std::vector<double> y;
  for (const std::int64_t row : {std::int64_t{0}, lattice.rows - 1}) {
    for (const std::int64_t column : {std::int64_t{0}, lattice.columns - 1}) {
      const Point<double> corner =
          lattice.transform(static_cast<double>(column), static_cast<double>(row));
      x.push_back(corner.x);
      y.push_back(corner.y);
    }
  }
  return detail::finite_bounds(x, y);
}

}  // namespace transect
