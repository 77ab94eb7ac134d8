#include "stream/windows.hpp"

#include <malloc.h>

#include <algorithm>

#include "backend/context_state.hpp"
#include "backend/raster_input.hpp"
#include "cpu/contours.hpp"
#include "cpu/raster.hpp"
#include "cpu/row_scans.hpp"
#include "stream/lattice_values.hpp"
#include "stream/row_blocks.hpp"

namespace transect::stream {
namespace {

using detail::Extras;

/// At the peak a segment has its crossing (12 bytes, in an array that doubles), its vertex and edge
/// in a strip (24), the same in this window and in the last (48), and its vertex on the way out.
/// The rest is for lines' records, and for arrays that are rounded up to huge pages.
constexpr std::size_t bytes_per_segment = 136;

/// Windows free large arrays among small ones that stay, and glibc would keep the gaps resident.
void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

class WindowMaker {
 public:
  WindowMaker(const Context& context, Backend backend, const detail::ContourPlan& plan,
              Extras extras, std::int64_t rows, std::size_t memory)
      : context_(context),
        plan_(plan),
        extras_(extras),
        rows_(rows),
        // Larger windows would only leave the sink idle for longer.
        most_segments_(std::min<std::size_t>(memory / 3 / bytes_per_segment, 1 << 22)) {
    if (backend == Backend::cuda) device_plan_.emplace(context, plan);
  }

  /// The block is of the lattice.
  void cut(const RowBlock& block, const std::function<void(Window)>& visit) {
    if (block.raster.rows < 2) return;
    const std::vector<std::uint64_t> segments =
        cpu::count_segments(workers(), *host_field(block.raster));
    for (std::size_t first = 0; first < segments.size();) {
      std::size_t last = first + 1;
      for (std::uint64_t total = segments[first]; last < segments.size() &&
                                                  last - first < most_rows_ &&
                                                  (total += segments[last]) <= most_segments_;) {
        ++last;
      }
      // A refined lattice is only cut along its samples.
      if (plan_.refined() && (block.first_row + last) % 2 == 0 && last < segments.size()) ++last;
      const Raster raster = detail::rows_of(block.raster, first, last - first + 1);
      const auto first_row = static_cast<std::int32_t>(block.first_row + first);
      const std::unique_ptr<cpu::Field> field = host_field(raster);
      Window window{{}, *field, first_row, static_cast<std::int32_t>(block.first_row + last)};
      try {
        contour(raster, window);
      } catch (const OutOfDeviceMemory&) {
        if (last - first <= (plan_.refined() ? 2U : 1U)) throw;
        most_rows_ = (last - first) / 2;
        continue;
      }
      visit(std::move(window));
      if (raster.rows < rows_) release_free_memory();
      first = last;
    }
  }

 private:
  [[nodiscard]] const Workers& workers() const { return context_.state().workers(); }

  [[nodiscard]] std::unique_ptr<cpu::Field> host_field(const Raster& raster,
                                                       detail::Seams seams = {}) const {
    return cpu::make_field(plan_.field(raster, seams), workers().instruction_set());
  }

  void contour(const Raster& raster, Window& window) {
    const detail::Seams seams{window.first_row, window.first_row + raster.rows < rows_};
    const Extras extras = raster.rows == rows_ ? extras_ : std::max(extras_, Extras::edges);
    if (!device_plan_) {
      window.contours =
          cpu::contours(workers(), *host_field(raster, seams), plan_.levels(), extras);
      return;
    }
    const detail::UploadedRaster uploaded(context_, raster);
    detail::DeviceContours lines =
        context_.state().use_gpu().contours(device_plan_->field(uploaded.view, seams), extras);
    if (raster.rows == rows_ && extras == Extras::edges_and_border) {
      window.on_card = std::move(lines);
    } else {
      window.contours = download(context_, lines);
    }
  }

  const Context& context_;
  const detail::ContourPlan& plan_;
  std::optional<detail::DevicePlan> device_plan_;
  Extras extras_;
  std::int64_t rows_;
  std::size_t most_segments_;
  std::size_t most_rows_ = max_raster_side;
};

/// How many of the raster's rows of cells to put on the lattice at a time.
std::int64_t rows_to_resample(const detail::Lattice& lattice, std::size_t memory) {
  const std::size_t row_bytes = (lattice.refinement.on ? 2 : 1) * lattice.columns * sizeof(double);
  const std::size_t bytes = std::min<std::size_t>(memory / 8, std::size_t{32} << 20);
  return std::max<std::int64_t>(static_cast<std::int64_t>(bytes / row_bytes), 1);
}

}  // namespace

void for_lattice_blocks(const Workers& workers, const RasterSource& source,
                        const detail::Lattice& lattice, std::size_t memory,
                        const std::function<void(const RowBlock&)>& visit) {
  const std::int64_t height =
      lattice.resamples() ? rows_to_resample(lattice, memory) : max_raster_side;
  for_row_blocks(source, memory, [&](const RowBlock& block) {
    for_row_windows(block, height, [&](const RowBlock& rows) {
      const detail::Seams seams{rows.first_row,
                                rows.first_row + rows.raster.rows < source.shape.rows};
      const auto values = values_on(workers, lattice, rows.raster, seams);
      visit({values.raster, values.seams.first_row});
    });
  });
}

void for_windows(const Context& context, Backend backend, const RasterSource& source,
                 const detail::ContourPlan& plan, Extras extras, std::size_t memory,
                 const std::function<void(Window)>& visit) {
  WindowMaker maker(context, backend, plan, extras, plan.lattice().rows, memory);
  for_lattice_blocks(context.state().workers(), source, plan.lattice(), memory,
                     [&](const RowBlock& block) { maker.cut(block, visit); });
}

}  // namespace transect::stream
