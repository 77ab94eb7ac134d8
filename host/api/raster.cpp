#include "transect/raster.hpp"

#include "backend/context_state.hpp"
#include "backend/raster_input.hpp"
#include "cpu/raster.hpp"

namespace transect {
namespace {

std::optional<ValueRange> range_of(const rules::Extremes<double>& extremes) {
  if (extremes.low > extremes.high) return std::nullopt;
  // Which of -0 and +0 came first depends on the schedule; adding zero makes both +0.
  return ValueRange{extremes.low + 0, extremes.high + 0};
}

}  // namespace

std::optional<ValueRange> value_range(const Context& context, const Raster& raster) {
  const rules::AnySampleGrid samples = detail::checked_samples(raster);
  if (raster.rows * raster.columns == 0) return std::nullopt;
  // Whatever the back end: one core reads host memory faster than the bus does.
  return range_of(cpu::extremes(context.state().workers(), samples));
}

std::optional<ValueRange> value_range(const Context& context, const DeviceRaster& raster) {
  const rules::AnySampleGrid samples = detail::checked_samples(raster);
  detail::Gpu& gpu = context.state().use_gpu();
  if (raster.rows * raster.columns == 0) return std::nullopt;
  return range_of(gpu.extremes(samples));
}

}  // namespace transect
