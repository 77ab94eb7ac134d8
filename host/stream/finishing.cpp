#include "stream/finishing.hpp"

#include <array>
#include <cmath>

#include "backend/context_state.hpp"
#include "cpu/polygons.hpp"
#include "stream/contouring.hpp"
#include "stream/lattice_values.hpp"
#include "stream/line_joiner.hpp"
#include "stream/map_reshaper.hpp"
#include "stream/outlet.hpp"
#include "stream/outline_store.hpp"
#include "stream/projection.hpp"
#include "stream/tiles.hpp"

namespace transect::stream {
namespace {

class Finisher {
 public:
  Finisher(const Context& context, Backend backend, const RasterSource& source,
           const detail::ContourPlan& plan, detail::Shapes shapes, const FinishOptions& finish,
           const StreamOptions& options, const ShapeSink& sink)
      : context_(context),
        workers_(context.state().workers()),
        backend_(backend),
        source_(source),
        plan_(plan),
        shapes_(shapes),
        finish_(finish),
        options_(options),
        tiling_(finish.tile > 0 ? std::optional(Tiling(plan.lattice(), finish.tile))
                                : std::nullopt),
        specks_(finish, tiling_),
        outlet_(sink, options) {
    if (finish.simplify || finish.smooth) reshaper_.emplace(workers_, finish, options);
  }

  void run() {
    // Shares of the time, with a sink that writes a file.
    const double contoured = reshaper_ ? 0.3 : 1;
    const double surveyed = finish_.min_area > 0 ? contoured / 4 : 0;
    if (finish_.min_area > 0) survey(stage(0, surveyed));
    contour(stage(surveyed, contoured));
    if (reshaper_) {
      reshaper_->finish(
          corners(), [&](ShapeBatch batch) { outlet_.send(std::move(batch), done_); },
          stage(contoured, 1).progress);
    }
    outlet_.finish();
  }

 private:
  /// The options for a part of the work, which takes the progress from one share to another.
  StreamOptions stage(double from, double until) {
    return {options_.memory, options_.spill_folder, [this, from, until](double done) {
              done_ = std::lerp(from, until, done);
              if (options_.progress) outlet_.send({}, done_);
            }};
  }

  /// Gives each window's border, and then the lines that it completes, with their edges.
  void for_whole_lines(const StreamOptions& options, detail::Extras extras,
                       const std::function<void(Buffer<rules::BorderSide>, std::int32_t)>& border,
                       const LineJoiner::Deliver& lines) {
    LineJoiner joiner(plan_.levels(), true, options, lines);
    const std::int64_t rows = plan_.lattice().rows;
    for_windows(context_, backend_, source_, plan_, extras, options.memory, [&](Window window) {
      if (window.on_card) window.contours = download(context_, *window.on_card);
      border(std::move(window.contours.border), window.first_row);
      const double done = static_cast<double>(window.last_row) / static_cast<double>(rows);
      if (window.last_row - window.first_row + 1 == rows) {
        lines(std::move(window.contours));
      } else {
        joiner.add(std::move(window));
      }
      options.progress(done);
    });
    joiner.finish();
  }

  void survey(const StreamOptions& options) {
    for_whole_lines(
        options, detail::Extras::edges_and_border,
        [&](const Buffer<rules::BorderSide>& sides, std::int32_t first_row) {
          specks_.survey_border(sides, rules::grid_point(first_row, 0));
        },
        [&](const detail::Contours& lines) { specks_.survey_lines(workers_, lines); });
    specks_.end_survey();
  }

  void contour(const StreamOptions& options) {
    const auto take = [&](auto shapes) { pass_on(ShapeBatch(std::move(shapes))); };
    if (tiling_) {
      contour_tiles(workers_, source_, plan_, shapes_, *tiling_, specks_, options, take);
    } else if (finish_.min_area > 0) {
      shapes_ == detail::Shapes::lines ? lines_without_specks(options)
                                       : bands_without_specks(options);
    } else if (shapes_ == detail::Shapes::lines) {
      lines(context_, backend_, source_, plan_, options, take);
    } else {
      bands(context_, backend_, source_, plan_, options, take);
    }
  }

  void lines_without_specks(const StreamOptions& options) {
    for_whole_lines(
        options, detail::Extras::edges, [](const auto&, std::int32_t) {},
        [&](detail::Contours lines) {
          remove_lines(lines, specks_.find(workers_, lines, 0));
          pass_on(ShapeBatch(thinned<Lines>(workers_, plan_.refined(), std::move(lines))));
        });
  }

  void bands_without_specks(const StreamOptions& options) {
    constexpr double reading = 0.3;  // Of the time.
    OutlineStore store(options);
    for_whole_lines(
        {options.memory, options.spill_folder,
         [&](double done) { options.progress(reading * done); }},
        detail::Extras::edges_and_border,
        [&](Buffer<rules::BorderSide> sides, std::int32_t first_row) {
          specks_.mend(sides, rules::grid_point(first_row, 0), plan_.mirrored());
          store.add_border(std::move(sides), first_row);
        },
        [&](detail::Contours lines) {
          remove_lines(lines, specks_.find(workers_, lines, 0));
          store.add_lines(lines);
        });
    const detail::Outlines outlines = store.finish(plan_.mirrored(), plan_.bands());
    cpu::close_bands(workers_, outlines, plan_.levels(), store.spill(), 0, batch_vertices(options),
                     [&](Bands bands, double done) {
                       pass_on(ShapeBatch(thinned(workers_, plan_.refined(), std::move(bands))));
                       options.progress(std::min(std::lerp(reading, 1.0, done), 1.0));
                     });
  }

  void pass_on(ShapeBatch batch) {
    if (batch.size() == 0) return;
    if (finish_.project) project_shapes(workers_, finish_, plan_.lattice(), batch);
    if (reshaper_) return reshaper_->add(batch);
    outlet_.send(std::move(batch), done_);
  }

  /// Of the lattice, in the output's coordinates. One that has no place there is no vertex either.
  [[nodiscard]] std::array<Point<double>, 4> corners() const {
    const detail::Lattice& lattice = plan_.lattice();
    const auto at = [&](std::int64_t row, std::int64_t column) {
      if (!lattice.positions.given()) {
        return lattice.transform(static_cast<double>(column), static_cast<double>(row));
      }
      return lattice.positions(static_cast<std::int32_t>(row), static_cast<std::int32_t>(column));
    };
    const std::int64_t bottom = lattice.rows - 1;
    const std::int64_t right = lattice.columns - 1;
    std::array points{at(0, 0), at(0, right), at(bottom, 0), at(bottom, right)};
    if (finish_.project) finish_.project(points);
    return points;
  }

  const Context& context_;
  const Workers& workers_;
  Backend backend_;
  const RasterSource& source_;
  const detail::ContourPlan& plan_;
  detail::Shapes shapes_;
  const FinishOptions& finish_;
  const StreamOptions& options_;
  std::optional<Tiling> tiling_;
  Specks specks_;
  std::optional<MapReshaper> reshaper_;
  double done_ = 0;
  Outlet<ShapeBatch> outlet_;
};

}  // namespace

void finished_contours(const Context& context, Backend backend, const RasterSource& source,
                       const detail::ContourPlan& plan, detail::Shapes shapes,
                       const FinishOptions& finish, const StreamOptions& options,
                       const ShapeSink& sink) {
  Finisher(context, backend, source, plan, shapes, finish, options, sink).run();
}

}  // namespace transect::stream
