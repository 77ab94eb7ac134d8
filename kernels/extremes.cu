#include <algorithm>

#include "device.hpp"
#include "layer.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

template <class Sample>
rules::Extremes<double> extremes_of(Stream& stream, rules::SampleGrid<Sample> grid) {
  // Enough threads to fill a card. Neighbours read neighbouring samples, then all step on together.
  const auto threads = static_cast<std::int32_t>(
      std::min<std::int64_t>(std::int64_t{grid.rows} * grid.columns, 1 << 19));
  const std::int32_t row_step = threads / grid.columns;
  const std::int32_t column_step = threads % grid.columns;
  auto buffer = scratch<rules::Extremes<double>>(stream, threads);
  rules::Extremes<double>* parts = buffer.data();
  for_each(stream, threads, [=] TRANSECT_STEP(std::size_t thread) {
    rules::Extremes<rules::Value<Sample>> seen;
    std::int32_t column = static_cast<std::int32_t>(thread) % grid.columns;
    for (std::int32_t row = static_cast<std::int32_t>(thread) / grid.columns; row < grid.rows;) {
      const rules::Value<Sample> value = grid.row(row)[column];
      seen.add(value, grid.is_void(value));
      column += column_step;
      row += row_step + (column >= grid.columns ? 1 : 0);
      column -= column >= grid.columns ? grid.columns : 0;
    }
    rules::Extremes<double> part;
    part.add(seen);
    parts[thread] = part;
  });
  return combine(stream, buffer);
}

}  // namespace

rules::Extremes<double> Device::extremes(const rules::AnySampleGrid& samples) {
  return std::visit([this](const auto& grid) { return extremes_of(*this, grid); }, samples);
}

}  // namespace transect::TRANSECT_KERNELS
