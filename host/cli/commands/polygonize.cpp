#include <array>

#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/raster_options.hpp"
#include "cli/file_error.hpp"
#include "cli/input/raster_input.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/messages.hpp"
#include "transect/regions.hpp"

namespace transect::cli {
namespace {

struct PolygonizeOptions {
  std::vector<std::string> rasters{};
  BandChoice band{};
  std::string label_name = "label";
};

LabelSource label_source(const RasterSource& raster, Job& job) {
  const Raster& shape = raster.shape;
  return {
      .shape = {.labels = std::visit([](const auto* type) { return Labels(type); }, shape.samples),
                .rows = shape.rows,
                .columns = shape.columns,
                .nodata = shape.nodata,
                .transform = shape.transform},
      .read = [&](std::int64_t first_row, std::int64_t count,
                  void* labels) { job.read([&] { raster.read(first_row, count, labels); }); },
      .block_rows = raster.block_rows};
}

void write_regions(const PolygonizeOptions& options, Destination& destination, Job& job) {
  const std::string name = raster_name(options.rasters);
  const RasterInput input = job.read(
      [&] { return open_raster(options.rasters, options.band, destination.spill_folder()); });
  if (!input.is_even)
    throw FileError(name, "has uneven coordinates; put it on an even grid with gdalwarp");
  const LabelSource source = label_source(input.source, job);

  Raster pixels = input.source.shape;
  pixels.grid = {.extend = true};
  const Box box = extent(job.context(), pixels);
  const auto writer = job.write([&] {
    return destination.open({.layer_name = "regions",
                             .fields = {{options.label_name, FieldType::integer}},
                             .geometry = GeometryKind::polygon,
                             .crs = input.crs},
                            {name, input.is_image, {box.x0, box.y0}, {box.x1, box.y1}});
  });

  constexpr std::size_t percent = 100;
  Progress progress("polygonizing", destination.is_terminal() ? 0 : percent);
  std::size_t written = 0;
  job.stream<Regions>(
      [&](const Context& context, const Sink<Regions>& sink, bool last_run) {
        const auto report = [&](double done) {
          if (last_run) progress.advance_to(static_cast<std::size_t>(done * (percent - 1)));
        };
        regions(context, source, sink,
                {job.budget().streaming(), destination.spill_folder(), report});
      },
      [&](const Regions& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
          writer->write(std::array{Value{batch.label[i]}}, geometry_at(batch, i),
                        {.colour = palette::distinct(batch.label[i]), .width = 0.5, .solid = true});
        }
        written += batch.size();
      },
      destination.spill_folder());
  if (written == 0) add_notice(name + ": no polygons: every sample is nodata");
  job.write([&] { writer->finish(); });
}

void run_polygonize(const PolygonizeOptions& options, Destination& destination, Job& job) {
  naming_raster(options.rasters, [&] { write_regions(options, destination, job); });
}

}  // namespace

void add_polygonize(Program& program) {
  auto [command, options] =
      program.add("polygonize", "Polygons of the regions of a mask or label image", run_polygonize);
  command
      .add_option("RASTER", options.rasters, "A raster of whole numbers, or the tiles of a mosaic")
      ->required();
  add_band_options(command, options.band);
  command.add_option("--label-name", options.label_name, "The label's field")
      ->capture_default_str();
}

}  // namespace transect::cli
