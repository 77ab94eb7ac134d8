#include "transect/distance_field.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "transect/polygon_index.hpp"
#include "transect/walls.hpp"

namespace transect {
namespace {

std::int64_t cells_along(double side, const FieldGrid& grid) {
  const auto [x0, y0, x1, y1] = grid.bounds;
  if (!(grid.cell > 0 && std::isfinite(grid.cell)))
    throw InvalidInput("the cell must be a positive number");
  if (!(x0 < x1 && y0 < y1) || !rules::valid<double>({{x0, y0}, {x1, y1}})) {
    throw InvalidInput("the bounds must be finite, and have x0 < x1 and y0 < y1");
  }
  // A side of 1.1 has 11 cells of 0.1, though the quotient is a little more.
  const double cells = std::max(std::ceil(side / grid.cell * (1 - 0x1p-40)), 1.0);
  if (cells >= 0x1p31) {
    throw InvalidInput(
        "a distance field has under 2^31 pixels each way; take a larger cell or smaller bounds");
  }
  return static_cast<std::int64_t>(cells);
}

/// With the whole grid's transform.
DistanceField field_for(const FieldGrid& grid) {
  if (grid.first_row < 0 || grid.first_row > grid.rows() || grid.most_rows < 0) {
    throw InvalidInput("a strip must start within the field's " + std::to_string(grid.rows()) +
                       " rows");
  }
  const std::int64_t rows = std::min(grid.most_rows, grid.rows() - grid.first_row);
  if (rows * grid.columns() > std::int64_t{1} << 32) {
    throw InvalidInput(
        "a distance field has up to 2^32 pixels; take a larger cell or smaller bounds");
  }
  const double cell = grid.cell;
  return {Buffer<double>(rows * grid.columns()),
          rows,
          grid.columns(),
          {grid.bounds.x0 + cell / 2, cell, 0, grid.bounds.y1 - cell / 2, 0, -cell}};
}

/// A path of one vertex is a point.
std::vector<Segment<double>> edges_along(const polygon::Rings& paths, bool closed) {
  std::vector<Segment<double>> edges;
  edges.reserve(paths.vertices().size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const polygon::Path path = paths[i];
    for (std::size_t k = 1; k < path.size(); ++k) edges.push_back({path[k - 1], path[k]});
    if (path.size() == 1 || (closed && !path.empty() && !(path.back() == path[0])))
      edges.push_back({path.back(), path[0]});
  }
  return edges;
}

DistanceField measured(const Context& context, DistanceField field, std::int64_t first_row,
                       const Walls<double>& walls, const PolygonIndex<>* inside = nullptr) {
  // Enough to fill a GPU.
  const std::size_t per_pass = std::min(field.values.size(), std::size_t{1} << 20);
  Buffer<Point<double>> points(per_pass);
  Buffer<NearestWall<double>> nearest(per_pass);
  Buffer<std::int32_t> holders(inside != nullptr ? per_pass : 0);
  const Workers& workers = detail::workers_of(context);
  const auto columns = static_cast<std::size_t>(field.columns);
  for (std::size_t first = 0; first < field.values.size(); first += per_pass) {
    const std::size_t size = std::min(per_pass, field.values.size() - first);
    workers.for_ranges(size, 4096, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) {
        const std::size_t row = first_row + (first + i) / columns;
        const Point<double> at =
            field.transform(static_cast<double>((first + i) % columns), static_cast<double>(row));
        points[i] = {rules::flushed(at.x), rules::flushed(at.y)};
      }
    });
    const std::span<const Point<double>> centres(points.data(), size);
    if (inside != nullptr) inside->locate(centres, {holders.data(), size});
    walls.nearest(centres, {nearest.data(), size});
    workers.for_ranges(size, 4096, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) {
        const double distance = nearest[i].wall >= 0 ? nearest[i].distance : rules::endless<double>;
        field.values[first + i] = inside != nullptr && holders[i] >= 0 ? 0 - distance : distance;
      }
    });
  }
  field.transform.y0 = field.transform(0, static_cast<double>(first_row)).y;
  return field;
}

}  // namespace

std::int64_t FieldGrid::rows() const { return cells_along(bounds.y1 - bounds.y0, *this); }
std::int64_t FieldGrid::columns() const { return cells_along(bounds.x1 - bounds.x0, *this); }

Raster DistanceField::raster() const {
  return {.samples = values.data(), .rows = rows, .columns = columns, .transform = transform};
}

DistanceField distance_field(const Context& context, const Segments<double>& walls,
                             const FieldGrid& grid) {
  DistanceField field = field_for(grid);
  return measured(context, std::move(field), grid.first_row, Walls(context, walls));
}

DistanceField distance_field(const Context& context, const LinesView& lines,
                             const FieldGrid& grid) {
  const polygon::Rings paths{lines.coords, lines.offsets};
  polygon::check_lines(paths);
  return distance_field(context, edges_along(paths, false), grid);
}

DistanceField distance_field(const Context& context, const PolygonView& polygons,
                             const FieldGrid& grid) {
  DistanceField field = field_for(grid);
  const PolygonIndex inside(context, polygons);
  return measured(
      context, std::move(field), grid.first_row,
      Walls(context, edges_along(polygon::rings_of(polygons, 0, polygons.size()), true)), &inside);
}

}  // namespace transect
