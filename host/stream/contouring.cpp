#include "stream/contouring.hpp"

#include "backend/context_state.hpp"
#include "cpu/polygons.hpp"
#include "stream/lattice_values.hpp"
#include "stream/line_joiner.hpp"
#include "stream/outlet.hpp"
#include "stream/outline_store.hpp"

namespace transect::stream {
namespace {

using detail::Extras;

double share(std::int64_t row, const detail::ContourPlan& plan) {
  return static_cast<double>(row) / static_cast<double>(plan.lattice().rows);
}

bool is_whole(const Window& window, const detail::ContourPlan& plan) {
  return window.last_row - window.first_row + 1 == plan.lattice().rows;
}

detail::DeviceContours uploaded(const Context& context, const detail::Outlines& outlines) {
  const auto copy = [&](const auto* items, std::size_t count) {
    return upload(context, std::span(items, count));
  };
  return {{copy(outlines.coords, outlines.vertex_count),
           copy(outlines.offsets, outlines.line_count + 1),
           {}},
          copy(outlines.edges, outlines.vertex_count),
          copy(outlines.level_index, outlines.line_count),
          copy(outlines.border, outlines.side_count)};
}

}  // namespace

void lines(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, const StreamOptions& options,
           const std::function<void(Lines)>& sink) {
  Outlet<Lines> outlet(sink, options);
  double done = 0;
  const auto send = [&](detail::Contours batch) {
    outlet.send(thinned<Lines>(context.state().workers(), plan.refined(), std::move(batch)), done);
  };
  LineJoiner joiner(plan.levels(), false, options, send);
  for_windows(context, backend, source, plan, Extras::none, options.memory, [&](Window window) {
    if (is_whole(window, plan)) return send(std::move(window.contours));
    // A window's lines go out when the next has come.
    done = share(window.first_row, plan);
    joiner.add(std::move(window));
    if (options.progress) outlet.send({}, done);
  });
  joiner.finish();
  outlet.finish();
}

void bands(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, const StreamOptions& options,
           const std::function<void(Bands)>& sink) {
  constexpr double reading = 0.3;  // Of the time, with a sink that writes a file.
  Outlet<Bands> outlet(sink, options);
  OutlineStore store(options);
  detail::Contours whole;
  std::optional<detail::DeviceContours> on_card;
  {
    LineJoiner joiner(plan.levels(), true, options,
                      [&](const detail::Contours& batch) { store.add_lines(batch); });
    for_windows(context, backend, source, plan, Extras::edges_and_border, options.memory,
                [&](Window window) {
                  if (options.progress) outlet.send({}, reading * share(window.last_row, plan));
                  if (is_whole(window, plan)) {
                    whole = std::move(window.contours);
                    on_card = std::move(window.on_card);
                  } else {
                    store.add_border(std::move(window.contours.border), window.first_row);
                    joiner.add(std::move(window));
                  }
                });
    joiner.finish();
  }
  detail::Outlines outlines = whole.offsets.empty()
                                  ? store.finish(plan.mirrored(), plan.bands())
                                  : outlines_of(whole, plan.mirrored(), plan.bands());
  std::size_t sent = 0;
  const auto send = [&](Bands batch, double done) {
    sent += batch.size();
    outlet.send(thinned(context.state().workers(), plan.refined(), std::move(batch)),
                std::min(reading + (1 - reading) * done, 1.0));
  };
  if (backend == Backend::cuda && store.spill() == nullptr) {
    try {
      if (!on_card) on_card = uploaded(context, outlines);
      const detail::DevicePlan levels(context, plan);
      context.state().use_gpu().close_bands(
          outlines_of(*on_card, plan.mirrored(), plan.bands()), levels.levels(),
          batch_vertices(options),
          [&](const DeviceBands& batch, double done) { send(download(context, batch), done); });
      return outlet.finish();
    } catch (const OutOfDeviceMemory&) {
      // The CPU goes on where the card ran out of room.
      if (on_card && outlines.line_count + outlines.side_count == 0) {
        whole = download(context, *on_card);
        outlines = outlines_of(whole, plan.mirrored(), plan.bands());
      }
    }
  }
  cpu::close_bands(context.state().workers(), outlines, plan.levels(), store.spill(), sent,
                   batch_vertices(options), send);
  outlet.finish();
}

}  // namespace transect::stream
