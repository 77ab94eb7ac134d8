#include "stream/contouring.hpp"

#include "api/context_state.hpp"
#include "cpu/polygons.hpp"
#include "stream/background.hpp"
#include "stream/line_joiner.hpp"
#include "stream/outline_store.hpp"

namespace transect::stream {
namespace {

using detail::Extras;

/// Calls the sink and reports progress on a thread of their own.
template <class Batch>
class Outlet {
 public:
  Outlet(const std::function<void(Batch)>& sink, const StreamOptions& options)
      : sink_(sink), progress_(options.progress) {}

  /// `done` is the share of the work that is done once the batch, which may be empty, is.
  void send(Batch batch, double done) {
    writer_.start([this, own = std::move(batch), done]() mutable {
      if (own.size() > 0) sink_(std::move(own));
      if (progress_) progress_(done);
    });
  }

  void finish() {
    send({}, 1);
    writer_.wait();
  }

 private:
  const std::function<void(Batch)>& sink_;
  const std::function<void(double)>& progress_;
  Background writer_;
};

double share(std::int64_t row, const RasterSource& source) {
  return static_cast<double>(row) / static_cast<double>(source.shape.rows);
}

bool is_whole(const Window& window, const RasterSource& source) {
  return window.last_row - window.first_row + 1 == source.shape.rows;
}

}  // namespace

void lines(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, const StreamOptions& options,
           const std::function<void(Lines)>& sink) {
  Outlet<Lines> outlet(sink, options);
  double done = 0;
  LineJoiner joiner(plan.levels(), false, options,
                    [&](detail::Contours batch) { outlet.send(std::move(batch), done); });
  for_windows(context, backend, source, plan, Extras::none, options.memory, [&](Window window) {
    if (is_whole(window, source)) return outlet.send(std::move(window.contours), done);
    // A window's lines go out when the next has come.
    done = share(window.first_row, source);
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
  {
    LineJoiner joiner(plan.levels(), true, options,
                      [&](const detail::Contours& batch) { store.add_lines(batch); });
    for_windows(context, backend, source, plan, Extras::edges_and_border, options.memory,
                [&](Window window) {
                  if (options.progress) outlet.send({}, reading * share(window.last_row, source));
                  if (is_whole(window, source)) {
                    whole = std::move(window.contours);
                  } else {
                    store.add_border(std::move(window.contours.border), window.first_row);
                    joiner.add(std::move(window));
                  }
                });
    joiner.finish();
  }
  const detail::Outlines outlines = whole.offsets.empty()
                                        ? store.finish(plan.mirrored(), plan.bands())
                                        : outlines_of(whole, plan.mirrored(), plan.bands());
  cpu::close_bands(context.state().workers(), outlines, plan.levels(), store.spill(),
                   batch_vertices(options), [&](Bands batch, double done) {
                     outlet.send(std::move(batch), std::min(reading + (1 - reading) * done, 1.0));
                   });
  outlet.finish();
}

}  // namespace transect::stream
