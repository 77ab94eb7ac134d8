#include <cmath>
#include <numeric>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/contour_levels.hpp"
#include "cli/commands/contour_writer.hpp"
#include "cli/commands/whole_map.hpp"
#include "cli/file_error.hpp"
#include "cli/input/raster_input.hpp"
#include "cli/number_text.hpp"
#include "cli/run/messages.hpp"
#include "transect/stream.hpp"

namespace transect::cli {
namespace {

struct ContourOptions {
  std::vector<std::string> rasters{};
  BandChoice band{};
  LevelOptions levels{};
  ContourLayout layout{};
  std::optional<double> simplify{};  ///< The tolerance.
};

// Progress is counted in millionths. Finding the range only reads, so it gets a small part, and the
// last hundredth waits until the output is closed.
constexpr double whole_run = 1e6;
constexpr double range_found = 0.15;
constexpr double all_written = 0.99;

/// One or two passes over a raster. If the raster fits in GDAL's cache, it is read only once.
class ContourRun {
 public:
  ContourRun(const ContourOptions& options, Destination& destination, Job& job)
      : options_(options),
        destination_(destination),
        job_(job),
        input_(job.read([&] {
          return open_raster(options.rasters, options.band, destination.spill_folder());
        })),
        source_{.shape = input_.source.shape,
                .read =
                    [this](std::int64_t first_row, std::int64_t count, void* samples) {
                      job_.read([&] { input_.source.read(first_row, count, samples); });
                    },
                .block_rows = input_.source.block_rows},
        progress_("contouring",
                  destination.is_terminal() ? 0 : static_cast<std::size_t>(whole_run)) {}
  ContourRun(const ContourRun&) = delete;
  ContourRun& operator=(const ContourRun&) = delete;

  void run() {
    const bool polygonize = options_.layout.polygonize;
    const bool needs_range = has_cells() && options_.levels.needs_range();
    std::vector<double> levels = needs_range ? std::vector<double>{} : options_.levels.listed;
    std::optional<ValueRange> range = needs_range ? find_range(range_found) : std::nullopt;
    if (range) levels = levels_for_range(options_.levels, *range, polygonize);

    Frame frame = frame_of(source_.shape, raster_name(options_.rasters));
    frame.y_down = input_.is_image;
    ContourWriter writer = job_.write(
        [&] { return ContourWriter(options_.layout, levels, input_.crs, frame, destination_); });
    if (has_cells() && !levels.empty()) {
      if (polygonize) {
        write_all<Bands>(isobands, levels, writer);
      } else {
        write_all<Lines>(isolines, levels, writer);
      }
    }
    if (writer.features() == 0) {
      if (has_cells() && !needs_range) range = find_range(all_written);
      add_notice(raster_name(options_.rasters) + (polygonize ? ": no polygons: " : ": no lines: ") +
                 why_nothing(range));
    }
    job_.write([&] { writer.finish(); });
  }

 private:
  template <class Batch>
  using StreamingCall = void (*)(const Context&, const RasterSource&, std::span<const double>,
                                 const Sink<Batch>&, const StreamOptions&);

  [[nodiscard]] bool has_cells() const {
    return source_.shape.rows > 1 && source_.shape.columns > 1;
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
    const StreamOptions pass = next_pass(until);
    return job_.compute_streaming(
        [&](const Context& context) { return value_range(context, source_, pass); });
  }

  template <class Batch>
  void write_all(StreamingCall<Batch> call, std::span<const double> levels, ContourWriter& writer) {
    WholeMap map;
    job_.stream<Batch>(
        [&](const Context& context, const Sink<Batch>& sink, bool last_run) {
          const double until = last_run ? all_written : std::midpoint(planned_, all_written);
          call(context, source_, levels, sink, next_pass(until));
        },
        [&](const Batch& batch) { options_.simplify ? map.add(batch) : writer.write(batch); },
        destination_.spill_folder());
    if (!options_.simplify) return;
    const Batch simpler = job_.compute_on_cpu([&](const Context& context) {
      if constexpr (std::is_same_v<Batch, Lines>) {
        return map.take_simplified_lines(context, *options_.simplify);
      } else {
        return map.take_simplified_bands(context, *options_.simplify, source_.shape);
      }
    });
    job_.write([&] { writer.write(simpler); });
  }

  [[nodiscard]] std::string why_nothing(const std::optional<ValueRange>& range) const {
    if (!has_cells()) {
      return std::string("it has only one ") + (source_.shape.rows < 2 ? "row" : "column") +
             ", and a cell lies between two rows and two columns";
    }
    if (!range) return "every sample is nodata";
    if (range->min == range->max) return "the raster is flat, at " + number_text(range->min);
    return "its values run from " + number_text(range->min) + " to " + number_text(range->max) +
           (options_.layout.polygonize ? ", and no cell with four valid corners reaches a band"
                                       : ", and no level gives more than a dot");
  }

  const ContourOptions& options_;
  Destination& destination_;
  Job& job_;
  RasterInput input_;
  RasterSource source_;  ///< That of the input, timed.
  Progress progress_;
  double planned_ = 0;
};

void run_contour(const ContourOptions& options, Destination& destination, Job& job) {
  check_level_options(options.levels, options.layout.polygonize);
  if (options.layout.min_name == options.layout.max_name) {
    throw InvalidInput("--min-name and --max-name must differ");
  }
  try {
    ContourRun(options, destination, job).run();
  } catch (const BudgetTooSmall& error) {
    throw FileError(raster_name(options.rasters),
                    std::string(error.what()) + "; that budget is half of --memory");
  } catch (const InvalidInput& error) {
    throw FileError(raster_name(options.rasters), error.what());
  }
}

}  // namespace

void add_contour(Program& program) {
  auto [command, options] =
      program.add("contour", "Contour lines or filled bands of a raster", run_contour);
  command
      .add_option("RASTER", options.rasters, "Any raster that GDAL reads, or the tiles of a mosaic")
      ->required();
  add_level_options(command, options.levels);
  command.add_option("-b,--band", options.band.number, "The band, counted from 1")
      ->check(at_least(1))
      ->capture_default_str();
  command.add_option("--input-nodata", options.band.nodata, "The value of missing samples")
      ->transform(exact_number());
  add_layout_options(command, options.layout);
  command.add_option("--simplify", options.simplify, simplify_help)
      ->transform(non_negative_number());
}

}  // namespace transect::cli
