#include "kernels/gpu/device.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

template <class Sample>
rules::Extremes<double> extremes_of(Executor& executor, rules::SampleGrid<Sample> grid) {
  // An item is four samples of a row that lie far apart, so neighbouring threads read neighbours.
  const std::int32_t quarter = (grid.columns + 3) / 4;
  const std::size_t items = static_cast<std::size_t>(grid.rows) * quarter;
  const auto total =
      fold<rules::Extremes<double>>(executor, items, [=] TRANSECT_STEP(std::size_t i) {
        const Sample* row = grid.row(static_cast<std::int64_t>(i / quarter));
        const auto first = static_cast<std::int32_t>(i % quarter);
        rules::Extremes<rules::Value<Sample>> seen;
        for (int k = 0; k < 4; ++k) {
          const rules::Value<Sample> value =
              row[rules::lesser(first + k * quarter, grid.columns - 1)];
          seen.add(value, grid.is_void(value));
        }
        rules::Extremes<double> part;
        part.add(seen);
        return part;
      });
  return fetch(executor, total.data());
}

}  // namespace

rules::Extremes<double> Device::extremes(const rules::AnySampleGrid& samples) {
  return std::visit([this](const auto& grid) { return extremes_of(*this, grid); }, samples);
}

}  // namespace transect::TRANSECT_EXECUTOR
