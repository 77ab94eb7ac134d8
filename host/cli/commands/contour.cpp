#include "cli/commands/contour.hpp"

#include <array>

#include "cli/file_error.hpp"
#include "cli/input/raster_reader.hpp"
#include "cli/number_text.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

std::string why_no_lines(const Raster& raster, const std::optional<ValueRange>& range) {
  if (raster.rows < 2 || raster.columns < 2) {
    return std::string("it has only one ") + (raster.rows < 2 ? "row" : "column") +
           ", and a cell lies between two rows and two columns";
  }
  if (!range) return "every sample is nodata";
  if (range->min == range->max) return "the raster is flat, at " + number_text(range->min);
  return "its values run from " + number_text(range->min) + " to " + number_text(range->max) +
         ", and no level gives more than a dot";
}

Lines contour_lines(const Raster& raster, const std::optional<ValueRange>& range,
                    const ContourOptions& options, Job& job) {
  if (!range || raster.rows < 2 || raster.columns < 2) return {};
  try {
    const std::vector<double> levels = choose_levels(options.levels, *range);
    return job.compute([&](const Context& context) { return isolines(context, raster, levels); });
  } catch (const InvalidInput& error) {
    throw FileError(options.raster, error.what());
  }
}

}  // namespace

void run_contour(const ContourOptions& options, Destination& destination, Job& job) {
  check_level_options(options.levels);
  const RasterReader reader =
      job.read([&] { return RasterReader(options.raster, options.band, options.input_nodata); });
  job.require_memory(options.raster, static_cast<double>(reader.row_bytes()) * reader.rows());
  const RasterWindow window = job.read([&] { return reader.read(0, reader.rows()); });
  const Crs crs = job.read([&] { return reader.crs(); });

  const Raster& raster = window.raster;
  const std::optional<ValueRange> range =
      job.compute([&](const Context& context) { return value_range(context, raster); });
  const Lines lines = contour_lines(raster, range, options, job);
  if (lines.size() == 0) add_notice(options.raster + ": no lines: " + why_no_lines(raster, range));

  Frame frame = frame_of(raster, options.raster);
  frame.y_down = !reader.has_geotransform();
  job.write([&] {
    write_contours(lines, options, crs, frame, range.value_or(ValueRange{}), destination);
  });
}

Frame frame_of(const Raster& raster, const std::string& title) {
  Frame frame{.title = title};
  for (const std::int64_t row : {std::int64_t{0}, raster.rows - 1}) {
    for (const std::int64_t column : {std::int64_t{0}, raster.columns - 1}) {
      frame.include(raster.transform(static_cast<double>(column), static_cast<double>(row)));
    }
  }
  return frame;
}

void write_contours(const Lines& lines, const ContourOptions& options, const Crs& crs,
                    const Frame& frame, ValueRange range, Destination& destination) {
  const Schema schema{.layer_name = "contour",
                      .fields = {{options.elevation_name, FieldType::real}},
                      .geometry = GeometryKind::line,
                      .has_z = options.three_d,
                      .crs = crs};
  const auto writer = destination.open(schema, frame, lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double level = lines.level[i];
    const Geometry line{.kind = GeometryKind::line,
                        .coords = {lines.coords.begin() + lines.offsets[i],
                                   lines.coords.begin() + lines.offsets[i + 1]},
                        .z = options.three_d ? std::optional(level) : std::nullopt};
    const double height = (level - range.min) / (range.max - range.min);
    writer->write(std::array{Value{level}}, line, {palette::elevation(height), 1});
  }
  writer->finish();
}

}  // namespace transect::cli
