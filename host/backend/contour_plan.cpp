#include "backend/contour_plan.hpp"

#include <algorithm>
#include <string>

#include "backend/raster_input.hpp"
#include "transect/error.hpp"
#include "transect/levels.hpp"

namespace transect::detail {
namespace {

std::vector<double> ascending(std::span<const double> given, Shapes shapes) {
  // Bands that cover a range have a level beyond each of its ends.
  if (given.size() > max_levels + (shapes == Shapes::bands ? 2 : 0)) {
    throw InvalidInput(std::to_string(given.size()) + " levels are past the limit of " +
                       std::to_string(max_levels));
  }
  std::vector<double> levels(given.begin(), given.end());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (std::isnan(levels[i]) || (shapes == Shapes::lines && std::isinf(levels[i]))) {
      throw InvalidInput("level " + std::to_string(i) + " is " + std::to_string(levels[i]));
    }
    levels[i] += 0;  // -0 and +0 are one level.
  }
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  if (shapes == Shapes::bands && levels.size() == 1) {
    throw InvalidInput("a band lies between two levels; for all above one, add the level inf");
  }
  return levels;
}

/// The levels, and then for each the least value that a sample inside it can have.
template <class Sample>
std::vector<std::byte> tables_of(std::span<const double> levels) {
  using Value = rules::Value<Sample>;
  std::vector<std::byte> tables(levels.size() * (sizeof(double) + sizeof(Value)));
  std::byte* out = std::ranges::copy(std::as_bytes(levels), tables.data()).out;
  for (const double level : levels) {
    auto least = static_cast<Value>(std::is_integral_v<Sample> ? std::ceil(level) : level);
    if (least < level) least = std::nextafter(least, std::numeric_limits<Value>::infinity());
    out = std::ranges::copy(std::as_bytes(std::span(&least, 1)), out).out;
  }
  return tables;
}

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

}  // namespace

ContourPlan::ContourPlan(Shapes shapes, std::span<const double> levels, const Samples& type,
                         const GeoTransform& transform, std::int64_t rows, std::int64_t columns)
    : levels_(ascending(levels, shapes)),
      tables_(std::visit([this]<class Sample>(const Sample*) { return tables_of<Sample>(levels_); },
                         type)),
      transform_(transform),
      passages_(determinant(transform) < 0),
      gives_nothing_(rows < 2 || columns < 2 ||
                     levels_.size() < (shapes == Shapes::bands ? 2 : 1)) {
  // The fraction along an edge has four roundings of its own.
  const double rounding =
      rounding_in_cells(transform, static_cast<double>(rows), static_cast<double>(columns)) +
      4 * rules::roundoff<double>;
  const bool upright = (transform.x_per_row == 0 && transform.y_per_column == 0) ||
                       (transform.x_per_column == 0 && transform.y_per_row == 0);
  // In an upright grid, crossings stay exactly on their edges. In any other, rounding also moves
  // them sideways, towards a chord that may be as near as step (step + margin) / sqrt(2).
  if (!(rounding * (upright ? 1 : 4) < rules::rounding_allowance)) {
    throw InvalidInput(
        "float64 output coordinates are too coarse for cells so small and so far from the origin; "
        "use a geotransform whose origin is nearer the raster");
  }
  constexpr double half_margin = rules::edge_margin / 2;
  spacing_.step =
      upright ? 2 * rounding : std::sqrt(half_margin * half_margin + 4 * rounding) - half_margin;

  double least_gap = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < levels_.size(); ++i) {
    least_gap = std::min(least_gap, levels_[i] - levels_[i - 1]);
  }
  spacing_.crowded_span =
      std::min(least_gap / (rules::edge_margin + spacing_.step), rules::largest<double>);
}

rules::AnyRasterField ContourPlan::field(const rules::AnySampleGrid& samples,
                                         const std::byte* tables, Seams seams) const {
  const auto* levels = reinterpret_cast<const double*>(tables);
  const std::byte* thresholds = tables + levels_.size() * sizeof(double);
  return std::visit(
      [&]<class Sample>(const rules::SampleGrid<Sample>& grid) -> rules::AnyRasterField {
        return rules::RasterField<Sample>{grid,
                                          levels,
                                          reinterpret_cast<const rules::Value<Sample>*>(thresholds),
                                          static_cast<std::int32_t>(levels_.size()),
                                          spacing_,
                                          transform_,
                                          passages_,
                                          seams.first_row,
                                          seams.goes_on,
                                          seams.first_column,
                                          seams.goes_on_right};
      },
      samples);
}

rules::AnyRasterField ContourPlan::field(const Raster& raster, Seams seams) const {
  return field(checked_samples(raster), tables_.data(), seams);
}

rules::AnyRasterField DevicePlan::field(const DeviceRaster& raster, Seams seams) const {
  return plan_.field(checked_samples(raster), tables_.data(), seams);
}

// Terrain has about one vertex in a hundred cells for each level, and seldom more than one a cell.
Cost contouring_cost(Shapes shapes, const Raster& raster, const ContourPlan& plan) {
  const auto cells = static_cast<double>(raster.rows * raster.columns);
  const double vertices = cells * std::min(1.0, 0.01 * static_cast<double>(plan.levels().size()));
  return {
      cells * 0.2e-9 + vertices * 10e-9,
      cells * static_cast<double>(sample_size(raster.samples)) + vertices * sizeof(Point<double>),
      shapes == Shapes::lines ? 12.0 : 35.0};
}

}  // namespace transect::detail
