// `isolines` and `isobands` on rasters and stacks that are in memory.
#include <tuple>
#include <vector>

#include "api/grid.hpp"
#include "api/shape_kinds.hpp"
#include "stream/lattice_values.hpp"

namespace transect {
namespace {

using detail::as_one;
using detail::BandKind;
using detail::ContourPlan;
using detail::LineKind;

template <class Kind, Memory Where>
ContourPlan checked_plan(const Context& context, const BasicRaster<Where>& raster,
                         std::span<const double> levels) {
  std::ignore = detail::checked_samples(raster);
  return {Kind::shapes, levels, raster.samples, detail::checked_lattice(context, raster)};
}

template <class Kind, Memory Where>
ContourPlan checked_plan(const Context& context, const BasicRasterStack<Where>& stack,
                         std::span<const double> levels) {
  detail::check_size(stack.first.rows, stack.first.columns);
  std::ignore = detail::checked_samples(as_one(stack));
  return {Kind::shapes, levels, stack.first.samples,
          detail::checked_lattice(context, stack.first, stack.count)};
}

template <class Kind>
typename Kind::Device on_device(const Context& context, const DeviceRaster& raster,
                                const ContourPlan& plan) {
  detail::Gpu& gpu = context.state().use_gpu();
  if (plan.gives_nothing()) return Kind::none_on_device(context);
  const detail::DevicePlan on_card(context, plan);
  const auto values = stream::values_on(context, on_card, raster);
  return stream::thinned(gpu, plan.refined(), Kind::on_gpu(gpu, on_card.field(values.raster)));
}

template <class Kind>
typename Kind::DeviceStack on_device(const Context& context, const DeviceRasterStack& stack,
                                     const ContourPlan& plan) {
  detail::Gpu& gpu = context.state().use_gpu();
  if (plan.gives_nothing() || stack.count == 0) {
    return {Kind::none_on_device(context),
            upload(context, std::vector<std::int64_t>(stack.count + 1))};
  }
  const auto count = static_cast<std::int32_t>(stack.count);
  const detail::DevicePlan on_card(context, plan);
  const auto values = stream::values_on(context, on_card, as_one(stack), {}, count);
  return stream::thinned(gpu, plan.refined(),
                         Kind::on_gpu(gpu, on_card.field(values.raster), count));
}

template <class Kind>
typename Kind::Host in_windows(const Context& context, Backend backend, const Raster& raster,
                               const ContourPlan& plan) {
  const RasterSource source{raster, [&](std::int64_t first, std::int64_t count, void* out) {
                              detail::pack_rows(detail::rows_of(raster, first, count), out);
                            }};
  std::vector<typename Kind::Host> parts;
  // The result is to be held in memory, so nothing is gained by spilling.
  Kind::in_windows(context, backend, source, plan, {.memory = std::size_t{1} << 60},
                   [&](typename Kind::Host part) { parts.push_back(std::move(part)); });
  return Kind::concatenate(parts);
}

/// A refined lattice takes 32 bytes for each sample, so a large one is never made whole.
template <class Kind>
typename Kind::Host through_cpu(const Context& context, const Raster& raster,
                                const ContourPlan& plan) {
  if (plan.refined() && raster.rows * raster.columns > 1 << 22) {
    return in_windows<Kind>(context, Backend::cpu, raster, plan);
  }
  return Kind::on_cpu(context.state().workers(), raster, plan);
}

/// Whole if the card has room, and otherwise in windows.
template <class Kind>
typename Kind::Host through_gpu(const Context& context, const Raster& raster,
                                const ContourPlan& plan) {
  try {
    const detail::UploadedRaster uploaded(context, raster);
    return download(context, on_device<Kind>(context, uploaded.view, plan));
  } catch (const OutOfDeviceMemory&) {
    return in_windows<Kind>(context, Backend::cuda, raster, plan);
  }
}

template <class Kind>
typename Kind::Host on_host(const Context& context, const Raster& raster, const ContourPlan& plan) {
  detail::ContextState& state = context.state();
  const auto none = [] { return Kind::concatenate({}); };
  return state.run_host_job(
      detail::contouring_cost(Kind::shapes, raster, plan),
      [&] { return plan.gives_nothing() ? none() : through_cpu<Kind>(context, raster, plan); },
      [&] { return plan.gives_nothing() ? none() : through_gpu<Kind>(context, raster, plan); });
}

/// Collects the results of a stack, for one raster or for many at a time.
template <class Kind>
class StackParts {
 public:
  void add(typename Kind::Host one) {
    offsets_.push_back(offsets_.back() + std::ssize(one));
    parts_.push_back(std::move(one));
  }
  void add_many(typename Kind::HostStack many) {
    const std::int64_t before = offsets_.back();
    for (const std::int64_t end : std::span(many.raster_offsets).subspan(1)) {
      offsets_.push_back(before + end);
    }
    parts_.push_back(std::move(many));
  }

  /// For `count` rasters, of which any that were not added have nothing.
  typename Kind::HostStack finish(std::int64_t count) {
    offsets_.resize(count + 1, offsets_.back());
    typename Kind::HostStack all{
        parts_.size() == 1 ? std::move(parts_.front()) : Kind::concatenate(parts_),
        Buffer<std::int64_t>(offsets_.size())};
    std::ranges::copy(offsets_, all.raster_offsets.data());
    return all;
  }

 private:
  std::vector<typename Kind::Host> parts_;
  std::vector<std::int64_t> offsets_{0};
};

template <class Kind>
typename Kind::HostStack on_host(const Context& context, const RasterStack& stack,
                                 const ContourPlan& plan) {
  detail::ContextState& state = context.state();
  const std::int64_t count = plan.gives_nothing() ? 0 : stack.count;
  const auto rasters = [&](std::size_t first, std::size_t how_many) {
    return detail::rows_of(stack.first, first * stack.first.rows, how_many * stack.first.rows);
  };
  const auto on_cpu = [&] {
    std::vector<typename Kind::Host> each(count);
    state.workers().for_each(count, [&](std::size_t i) {
      each[i] = Kind::on_cpu(state.workers(), rasters(i, 1), plan);
    });
    StackParts<Kind> parts;
    for (typename Kind::Host& one : each) parts.add(std::move(one));
    return parts.finish(stack.count);
  };
  const auto on_gpu = [&] {
    StackParts<Kind> parts;
    // As many at a time as the card has room for.
    for (std::int64_t first = 0, most = count; first < count;) {
      const std::int64_t some = std::min(most, count - first);
      if (some == 1) {
        parts.add(through_gpu<Kind>(context, rasters(first++, 1), plan));
        continue;
      }
      try {
        const detail::UploadedRaster uploaded(context, rasters(first, some));
        DeviceRasterStack part{uploaded.view, some};
        part.first.rows = stack.first.rows;
        parts.add_many(download(context, on_device<Kind>(context, part, plan)));
        first += some;
      } catch (const OutOfDeviceMemory&) {
        most = some / 2;
      }
    }
    return parts.finish(stack.count);
  };
  return state.run_host_job(detail::contouring_cost(Kind::shapes, as_one(stack), plan), on_cpu,
                            on_gpu);
}

}  // namespace

Lines isolines(const Context& context, const Raster& raster, std::span<const double> levels) {
  return on_host<LineKind>(context, raster, checked_plan<LineKind>(context, raster, levels));
}

DeviceLines isolines(const Context& context, const DeviceRaster& raster,
                     std::span<const double> levels) {
  return on_device<LineKind>(context, raster, checked_plan<LineKind>(context, raster, levels));
}

StackLines isolines(const Context& context, const RasterStack& stack,
                    std::span<const double> levels) {
  return on_host<LineKind>(context, stack, checked_plan<LineKind>(context, stack, levels));
}

DeviceStackLines isolines(const Context& context, const DeviceRasterStack& stack,
                          std::span<const double> levels) {
  return on_device<LineKind>(context, stack, checked_plan<LineKind>(context, stack, levels));
}

Bands isobands(const Context& context, const Raster& raster, std::span<const double> levels) {
  return on_host<BandKind>(context, raster, checked_plan<BandKind>(context, raster, levels));
}

DeviceBands isobands(const Context& context, const DeviceRaster& raster,
                     std::span<const double> levels) {
  return on_device<BandKind>(context, raster, checked_plan<BandKind>(context, raster, levels));
}

StackBands isobands(const Context& context, const RasterStack& stack,
                    std::span<const double> levels) {
  return on_host<BandKind>(context, stack, checked_plan<BandKind>(context, stack, levels));
}

DeviceStackBands isobands(const Context& context, const DeviceRasterStack& stack,
                          std::span<const double> levels) {
  return on_device<BandKind>(context, stack, checked_plan<BandKind>(context, stack, levels));
}

}  // namespace transect
