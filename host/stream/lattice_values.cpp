#include "stream/lattice_values.hpp"

#include "backend/context_state.hpp"
#include "backend/raster_input.hpp"

namespace transect::stream {
namespace {

/// `allocate(bytes)` gives the memory, and `write(samples, memory)` fills it.
template <Memory Where, class Allocate, class Write>
LatticeValues<Where> resampled(const detail::Lattice& lattice, const BasicRaster<Where>& window,
                               detail::Seams seams, const rules::Resampling& how,
                               const Allocate& allocate, const Write& write) {
  const Samples type = lattice.value_type(window.samples);
  const std::int64_t rows = std::int64_t{how.rows} * how.panes;
  BufferIn<Where, std::byte> memory = allocate(rows * how.columns * detail::sample_size(type));
  write(detail::checked_samples(window), memory.data());
  const BasicRaster<Where> raster{detail::samples_at(type, memory.data()), rows, how.columns};
  return {raster, lattice.seams_of(seams), std::move(memory)};
}

}  // namespace

LatticeValues<Memory::host> values_on(const Workers& workers, const detail::Lattice& lattice,
                                      const Raster& window, detail::Seams seams) {
  if (!lattice.resamples()) return {window, seams};
  const rules::Resampling how = lattice.resampling(window.rows, window.columns, seams);
  return resampled(
      lattice, window, seams, how, [](std::size_t bytes) { return Buffer<std::byte>(bytes); },
      [&](const rules::AnySampleGrid& samples, void* out) {
        cpu::write_lattice(workers, samples, how, out);
      });
}

LatticeValues<Memory::device> values_on(const Context& context, const detail::DevicePlan& plan,
                                        const DeviceRaster& window, detail::Seams seams,
                                        std::int32_t panes) {
  const detail::Lattice& lattice = plan.lattice();
  if (!lattice.resamples()) return {window, seams};
  rules::Resampling how = lattice.resampling(window.rows / panes, window.columns, seams, panes);
  if (how.voids.given()) how.voids = plan.positions();
  return resampled(
      lattice, window, seams, how,
      [&](std::size_t bytes) { return DeviceBuffer<std::byte>(context, bytes); },
      [&](const rules::AnySampleGrid& samples, void* out) {
        context.state().use_gpu().write_lattice(samples, how, out);
      });
}

}  // namespace transect::stream
