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

}  // namespace

ContourPlan::ContourPlan(Shapes shapes, std::span<const double> levels, const Samples& type,
                         Lattice lattice)
    : levels_(ascending(levels, shapes)),
      tables_(std::visit([this]<class Sample>(const Sample*) { return tables_of<Sample>(levels_); },
                         lattice.value_type(type))),
      lattice_(std::move(lattice)),
      passages_(lattice_.mirrored),
      gives_nothing_(!lattice_.has_cells() || levels_.size() < (shapes == Shapes::bands ? 2 : 1)) {
  spacing_.step = lattice_.step;
  double least_gap = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < levels_.size(); ++i) {
    least_gap = std::min(least_gap, levels_[i] - levels_[i - 1]);
  }
  spacing_.crowded_span =
      std::min(least_gap / (rules::edge_margin + spacing_.step), rules::largest<double>);
}

rules::AnyRasterField ContourPlan::field(const rules::AnySampleGrid& samples,
                                         const std::byte* tables, const rules::Positions& positions,
                                         Seams seams) const {
  const auto* levels = reinterpret_cast<const double*>(tables);
  const std::byte* thresholds = tables + levels_.size() * sizeof(double);
  return std::visit(
      [&]<class Sample>(const rules::SampleGrid<Sample>& grid) -> rules::AnyRasterField {
        return rules::RasterField<Sample>{grid,
                                          levels,
                                          reinterpret_cast<const rules::Value<Sample>*>(thresholds),
                                          static_cast<std::int32_t>(levels_.size()),
                                          spacing_,
                                          lattice_.transform,
                                          passages_,
                                          seams.first_row,
                                          seams.goes_on,
                                          seams.first_column,
                                          seams.goes_on_right,
                                          positions,
                                          lattice_.refinement};
      },
      samples);
}

rules::AnyRasterField ContourPlan::field(const Raster& raster, Seams seams) const {
  return field(checked_samples(raster), tables_.data(), lattice_.positions, seams);
}

DevicePlan::DevicePlan(const Context& context, const ContourPlan& plan)
    : plan_(plan), tables_(gpu_of(context), plan.tables_) {
  if (!lattice().positions.given()) return;
  x_ = upload(context, lattice().x_values);
  y_ = upload(context, lattice().y_values);
}

rules::Positions DevicePlan::positions() const {
  rules::Positions on_card = lattice().positions;
  on_card.x.values = x_.data();
  on_card.y.values = y_.data();
  return on_card;
}

rules::AnyRasterField DevicePlan::field(const DeviceRaster& raster, Seams seams) const {
  return plan_.field(checked_samples(raster), tables_.data(), positions(), seams);
}

// Terrain has about one vertex in a hundred cells for each level, and seldom more than one a cell.
Cost contouring_cost(Shapes shapes, const Raster& raster, const ContourPlan& plan) {
  const auto cells = static_cast<double>(raster.rows * raster.columns);
  const double vertices = cells * std::min(1.0, 0.01 * static_cast<double>(plan.levels().size()));
  const std::size_t positions =
      plan.lattice().x_values.size_bytes() + plan.lattice().y_values.size_bytes();
  return {cells * 0.2e-9 + vertices * 10e-9,
          cells * static_cast<double>(sample_size(raster.samples)) +
              vertices * sizeof(Point<double>) + static_cast<double>(positions),
          shapes == Shapes::lines ? 12.0 : 35.0};
}

}  // namespace transect::detail
