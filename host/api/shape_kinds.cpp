#include "api/shape_kinds.hpp"

#include <algorithm>
#include <array>

#include "cpu/contours.hpp"
#include "cpu/polygons.hpp"
#include "cpu/raster.hpp"
#include "stream/lattice_values.hpp"

namespace transect::detail {
namespace {

Contours contours_on_cpu(const Workers& workers, const Raster& raster, const ContourPlan& plan,
                         Extras extras) {
  const auto values = stream::values_on(workers, plan.lattice(), raster);
  return cpu::contours(workers,
                       *cpu::make_field(plan.field(values.raster), workers.instruction_set()),
                       plan.levels(), extras);
}

template <class Part, class Owner, class T>
Buffer<T> joined(std::span<const Part> parts, Buffer<T> Owner::* array) {
  std::size_t size = 0;
  for (const Part& part : parts) size += (part.*array).size();
  Buffer<T> all(size);
  T* out = all.data();
  for (const Part& part : parts) out = std::ranges::copy(part.*array, out).out;
  return all;
}

template <class Part, class Owner>
Buffer<std::int64_t> joined_offsets(std::span<const Part> parts,
                                    Buffer<std::int64_t> Owner::* offsets) {
  std::size_t size = 1;
  for (const Part& part : parts) size += (part.*offsets).size() - 1;
  Buffer<std::int64_t> all(size);
  std::int64_t* out = all.data();
  *out = 0;
  for (const Part& part : parts) {
    const std::int64_t before = *out;
    for (const std::int64_t end : std::span(part.*offsets).subspan(1)) *++out = before + end;
  }
  return all;
}

DeviceBuffer<std::int64_t> no_offsets(const Context& context) {
  return upload(context, std::array{std::int64_t{0}});
}

}  // namespace

Lines LineKind::on_cpu(const Workers& workers, const Raster& raster, const ContourPlan& plan) {
  return stream::thinned<Lines>(workers, plan.refined(),
                                contours_on_cpu(workers, raster, plan, Extras::none));
}

DeviceLines LineKind::on_gpu(Gpu& gpu, const rules::AnyRasterField& raster) {
  return gpu.contours(raster, Extras::none);
}

DeviceStackLines LineKind::on_gpu(Gpu& gpu, const rules::AnyRasterField& stack,
                                  std::int32_t count) {
  return gpu.stack_lines(stack, count);
}

Lines LineKind::concatenate(std::span<const Lines> parts) {
  return {joined(parts, &Lines::coords), joined_offsets(parts, &Lines::offsets),
          joined(parts, &Lines::level)};
}

DeviceLines LineKind::none_on_device(const Context& context) {
  return {{}, no_offsets(context), {}};
}

Bands BandKind::on_cpu(const Workers& workers, const Raster& raster, const ContourPlan& plan) {
  const Contours contours = contours_on_cpu(workers, raster, plan, Extras::edges_and_border);
  const Outlines outlines = outlines_of(contours, plan.mirrored(), plan.bands());
  return stream::thinned(workers, plan.refined(),
                         cpu::close_bands(workers, outlines, plan.levels()));
}

DeviceBands BandKind::on_gpu(Gpu& gpu, const rules::AnyRasterField& raster) {
  return gpu.stack_bands(raster, 1);
}

DeviceStackBands BandKind::on_gpu(Gpu& gpu, const rules::AnyRasterField& stack,
                                  std::int32_t count) {
  return gpu.stack_bands(stack, count);
}

Bands BandKind::concatenate(std::span<const Bands> parts) {
  return {{joined(parts, &Bands::coords), joined_offsets(parts, &Bands::ring_offsets),
           joined_offsets(parts, &Bands::polygon_offsets)},
          joined(parts, &Bands::low),
          joined(parts, &Bands::high)};
}

DeviceBands BandKind::none_on_device(const Context& context) {
  return {{{}, no_offsets(context), no_offsets(context)}, {}, {}};
}

}  // namespace transect::detail
