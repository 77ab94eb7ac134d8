#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/contour_finish.hpp"
#include "cli/commands/contour_levels.hpp"
#include "cli/commands/contour_writer.hpp"
#include "cli/commands/raster_options.hpp"
#include "cli/commands/scaled_source.hpp"
#include "cli/input/raster_input.hpp"
#include "cli/number_text.hpp"
#include "cli/output/tile_zooms.hpp"
#include "cli/run/messages.hpp"
#include "transect/finish.hpp"

namespace transect::cli {
namespace {

struct ContourOptions {
  std::vector<std::string> rasters{};
  BandChoice band{};
  LevelOptions levels{};
  ContourLayout layout{};
  double scale = 1;
  ContourFinishOptions finish{};
};

// Progress is counted in millionths. Finding the range only reads, so it gets a small part, and the
// last hundredth waits until the output is closed.
constexpr double whole_run = 1e6;
constexpr double range_found = 0.15;
constexpr double all_written = 0.99;

/// One or two passes over each band that is asked for, into one layer. If a single band fits in
/// GDAL's cache, it is read only once.
class ContourRun {
 public:
  ContourRun(const ContourOptions& options, Destination& destination, Job& job)
      : options_(options),
        destination_(destination),
        job_(job),
        slices_(job.read([&] { return slices_of(options.rasters, options.band); })),
        progress_("contouring",
                  destination.is_terminal() ? 0 : static_cast<std::size_t>(whole_run)) {
    open(0);
  }
  ContourRun(const ContourRun&) = delete;
  ContourRun& operator=(const ContourRun&) = delete;

  void run() {
    const bool polygonize = options_.layout.polygonize;
    const bool any_cells = has_cells(source_.shape);
    const ContourFinish finish(options_.finish, job_.context(), input_.crs,
                               extent(job_.context(), source_.shape));
    const bool needs_range = any_cells && options_.levels.needs_range();
    std::vector<double> levels = needs_range ? std::vector<double>{} : options_.levels.listed;
    std::optional<ValueRange> range = needs_range ? find_range(range_found) : std::nullopt;
    if (range) levels = levels_for_range(options_.levels, *range, polygonize);

    ContourWriter writer = job_.write([&] { return open_writer(finish, levels); });
    if (any_cells && !levels.empty()) {
      for_slices(all_written, [&](const Slice& slice, double until) {
        writer.start_slice(slice.band.number, slice.time);
        if (polygonize) {
          write_all<Bands>(isobands, levels, finish, writer, until);
        } else {
          write_all<Lines>(isolines, levels, finish, writer, until);
        }
      });
    }
    if (writer.features() == 0) {
      if (any_cells && !needs_range) range = find_range(all_written);
      add_notice(raster_name(options_.rasters) + (polygonize ? ": no polygons: " : ": no lines: ") +
                 why_nothing(range));
    }
    job_.write([&] { writer.finish(); });
  }

 private:
  template <class Batch>
  using StreamingCall = void (*)(const Context&, const RasterSource&, std::span<const double>,
                                 const FinishOptions&, const Sink<Batch>&, const StreamOptions&);

  void open(std::size_t slice) {
    if (std::exchange(open_slice_, slice) == slice) return;
    input_ = {};
    input_ = job_.read([&] {
      return open_raster(options_.rasters, slices_[slice].band, destination_.spill_folder());
    });
    input_.source = scaled(std::move(input_.source), options_.scale);
    source_ = {.shape = input_.source.shape,
               .read =
                   [this](std::int64_t first_row, std::int64_t count, void* samples) {
                     job_.read([&] { input_.source.read(first_row, count, samples); });
                   },
               .block_rows = input_.source.block_rows};
  }

  /// Opens each slice for `work(slice, share)`, which takes the progress to that share.
  template <class Work>
  void for_slices(double until, const Work& work) {
    const double from = planned_;
    const auto count = static_cast<double>(slices_.size());
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      open(i);
      work(slices_[i], std::lerp(from, until, static_cast<double>(i + 1) / count));
    }
  }

  ContourWriter open_writer(const ContourFinish& finish, const std::vector<double>& levels) {
    const Box& box = finish.shown_bounds();
    const Frame frame{
        raster_name(options_.rasters), input_.is_image, {box.x0, box.y0}, {box.x1, box.y1}};
    fit_zooms(
        destination_, finish.crs(), box,
        finish.shown_share() * static_cast<double>(source_.shape.rows * source_.shape.columns));
    ContourLayout layout = options_.layout;
    layout.has_band = options_.band.all;
    layout.has_time = !std::ranges::all_of(slices_, &std::string::empty, &Slice::time);
    ContourWriter writer(layout, levels, finish.crs(), frame, destination_);
    if (layout.index_every) {
      writer.mark_index_levels(index_levels(options_.levels, levels, *layout.index_every));
    }
    return writer;
  }

  /// For a pass that takes the progress from where it stands to `until`.
  StreamOptions next_pass(double until) {
    const double from = std::exchange(planned_, until);
    return {
        .memory = job_.budget().streaming(),
        .spill_folder = destination_.spill_folder(),
        .progress = [this, from, until](double done) {
          progress_.advance_to(static_cast<std::size_t>(whole_run * std::lerp(from, until, done)));
        }};
  }

  std::optional<ValueRange> find_range(double until) {
    std::optional<ValueRange> all;
    for_slices(until, [&](const Slice&, double share) {
      const StreamOptions pass = next_pass(share);
      const std::optional<ValueRange> own = job_.compute_streaming(
          [&](const Context& context) { return value_range(context, source_, pass); });
      if (!own) return;
      all = all ? ValueRange{std::min(all->min, own->min), std::max(all->max, own->max)} : own;
    });
    return all;
  }

  template <class Batch>
  void write_all(StreamingCall<Batch> call, std::span<const double> levels,
                 const ContourFinish& finish, ContourWriter& writer, double until) {
    job_.stream<Batch>(
        [&](const Context& context, const Sink<Batch>& sink, bool last_run) {
          call(context, source_, levels, finish.steps(), sink,
               next_pass(last_run ? until : std::midpoint(planned_, until)));
        },
        [&](const Batch& batch) {
          finish.crop() ? writer.write((*finish.crop())(batch)) : writer.write(batch);
        },
        destination_.spill_folder());
  }

  [[nodiscard]] std::string why_nothing(const std::optional<ValueRange>& range) const {
    if (!has_cells(source_.shape)) {
      return std::string("it has only one ") + (source_.shape.rows < 2 ? "row" : "column") +
             ", and a cell lies between two rows and two columns";
    }
    if (!range) return "every sample is nodata";
    if (range->min == range->max) return "the raster is flat, at " + number_text(range->min);
    const bool polygonize = options_.layout.polygonize;
    const char* const least =
        options_.finish.steps.min_area > 0 ? "a speck under --min-area" : "a dot";
    return "its values run from " + number_text(range->min) + " to " + number_text(range->max) +
           (polygonize ? ", and no cell with four valid corners reaches a band"
                       : std::string(", and no level gives more than ") + least) +
           (options_.finish.crop.empty() ? "" : " within the region of --crop");
  }

  const ContourOptions& options_;
  Destination& destination_;
  Job& job_;
  std::vector<Slice> slices_;
  std::optional<std::size_t> open_slice_;
  RasterInput input_{};
  RasterSource source_;  ///< That of the input, timed.
  Progress progress_;
  double planned_ = 0;
};

void run_contour(const ContourOptions& options, Destination& destination, Job& job) {
  check_level_options(options.levels, options.layout.polygonize);
  if (!std::isfinite(options.scale) || options.scale == 0) {
    throw InvalidInput("--scale must be finite and not 0");
  }
  ContourLayout layout = options.layout;
  layout.has_band = layout.has_time = options.band.all;
  check_field_names(layout);
  naming_raster(options.rasters, [&] { ContourRun(options, destination, job).run(); });
}

}  // namespace

void add_contour(Program& program) {
  auto [command, options] =
      program.add("contour", "Contour lines or filled bands of a raster", run_contour);
  command
      .add_option("RASTER", options.rasters, "Any raster that GDAL reads, or the tiles of a mosaic")
      ->required();
  add_level_options(command, options.levels);
  add_raster_options(command, options.band);
  add_layout_options(command, options.layout);
  command
      .add_option("--scale", options.scale,
                  "Multiply the samples first; 3.28084 turns metres to feet")
      ->transform(exact_number());
  add_finish_options(command, options.finish);
}

}  // namespace transect::cli
