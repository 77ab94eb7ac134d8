#include "transect/isolines.hpp"

#include <array>
#include <tuple>

#include "api/context_state.hpp"
#include "api/contour_plan.hpp"
#include "api/raster_input.hpp"
#include "cpu/isolines.hpp"
#include "cpu/raster.hpp"

namespace transect {
namespace {

using detail::ContourPlan;

template <Memory Where>
bool can_have_lines(const BasicRaster<Where>& raster, const ContourPlan& plan) {
  return raster.rows > 1 && raster.columns > 1 && !plan.levels().empty();
}

Lines on_cpu(const Context& context, const Raster& raster, const ContourPlan& plan) {
  if (!can_have_lines(raster, plan)) {
    Lines none{{}, Buffer<std::int64_t>(1), {}};
    none.offsets[0] = 0;
    return none;
  }
  const cpu::Workers& workers = context.state().workers();
  return std::visit(
      [&]<class Sample>(const rules::SampleGrid<Sample>& samples) {
        const auto thresholds = plan.thresholds<Sample>();
        const auto field =
            cpu::make_field(plan.field(samples, plan.levels().data(), thresholds.data()),
                            workers.instruction_set());
        return cpu::isolines(workers, *field, plan.levels());
      },
      detail::checked_samples(raster));
}

DeviceLines on_gpu(const Context& context, const DeviceRaster& raster, const ContourPlan& plan) {
  detail::Gpu& gpu = context.state().use_gpu();
  if (!can_have_lines(raster, plan)) return {{}, upload(context, std::array{std::int64_t{0}}), {}};
  return std::visit(
      [&]<class Sample>(const rules::SampleGrid<Sample>& samples) {
        const auto levels = upload(context, plan.levels());
        const auto thresholds = upload(context, plan.thresholds<Sample>());
        return gpu.isolines(plan.field(samples, levels.data(), thresholds.data()));
      },
      detail::checked_samples(raster));
}

template <Memory Where>
ContourPlan checked_plan(const BasicRaster<Where>& raster, std::span<const double> levels) {
  std::ignore = detail::checked_samples(raster);
  return {levels, raster.transform, raster.rows, raster.columns};
}

/// Terrain has about one vertex in a hundred cells for each level, and seldom more than one a cell.
detail::Cost estimated_cost(const Raster& raster, const ContourPlan& plan) {
  const auto cells = static_cast<double>(raster.rows * raster.columns);
  const double vertices = cells * std::min(1.0, 0.01 * static_cast<double>(plan.levels().size()));
  return {cells * 0.2e-9 + vertices * 10e-9,
          cells * static_cast<double>(detail::sample_size(raster.samples)) +
              vertices * sizeof(Point<double>)};
}

}  // namespace

Lines isolines(const Context& context, const Raster& raster, std::span<const double> levels) {
  const ContourPlan plan = checked_plan(raster, levels);
  return context.state().run_host_job(
      estimated_cost(raster, plan), [&] { return on_cpu(context, raster, plan); },
      [&] {
        if (!can_have_lines(raster, plan)) return on_cpu(context, raster, plan);
        const detail::UploadedRaster uploaded(context, raster);
        return download(context, on_gpu(context, uploaded.view, plan));
      });
}

DeviceLines isolines(const Context& context, const DeviceRaster& raster,
                     std::span<const double> levels) {
  return on_gpu(context, raster, checked_plan(raster, levels));
}

}  // namespace transect
