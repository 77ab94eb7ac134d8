#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/commands/piece_layers.hpp"
#include "transect/booleans.hpp"

namespace transect::cli {
namespace {

struct CropOptions {
  TableFile input{};
  std::string region{};
  Fill fill = Fill::even_odd;
  std::optional<Fill> region_fill{};
};

/// A row for each feature of which something is left.
template <class Parts>
void write_cropped(const ShapeInput& input, const Parts& parts, Destination& destination) {
  std::size_t rows = 0;
  for_each_run(parts.size(), [&](std::size_t, std::size_t) { ++rows; }, parts.source);
  DerivedLayer layer("cropped", input, {}, {rows, input.has_multi() || rows < parts.size()},
                     destination);
  const auto write_row = [&](std::size_t first, std::size_t end) {
    Geometry shape = geometry_between(parts, first, end);
    shape.multi = shape.multi || input.forms[parts.source[first]].multi;
    layer.write(parts.source[first], shape);
  };
  for_each_run(parts.size(), write_row, parts.source);
  layer.finish();
}

void run_crop(const CropOptions& options, Destination& destination, Job& job) {
  auto inputs = job.read_both([&] { return read_outlines(options.input); },
                              [&] { return read_polygons(options.region); });
  ShapeInput& input = inputs.first;
  input.source.crs = joint_crs(input.source, inputs.second.source);
  const PolygonView region =
      inputs.second.features().filled(options.region_fill.value_or(options.fill));
  if (input.kind == GeometryKind::line) {
    LinePieces parts = job.compute_on_cpu(
        [&](const Context& context) { return crop(context, input.lines(), region); });
    input.number_by_feature(parts.source);
    job.write([&] { write_cropped(input, parts, destination); });
  } else {
    const Pieces parts = job.compute_on_cpu([&](const Context& context) {
      return crop(context, input.features().filled(options.fill), region);
    });
    job.write([&] { write_cropped(input, parts, destination); });
  }
}

}  // namespace

void add_crop(Program& program) {
  auto [command, options] =
      program.add("crop", "The parts of lines or polygons that are inside a region", run_crop);
  add_segments_input(command, "IN", "segment", options.input);
  command.add_option("REGION", options.region, "A polygon layer; all its polygons count as one")
      ->required();
  add_fill_option(command, options.fill);
  add_choice(command, "--region-fill", options.region_fill, "even-odd|non-zero",
             "Another rule for REGION");
}

}  // namespace transect::cli
