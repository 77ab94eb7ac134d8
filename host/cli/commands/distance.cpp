#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/input/shape_input.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/png.hpp"
#include "cli/output/raster_writer.hpp"
#include "cli/output/svg_writer.hpp"
#include "transect/distance_field.hpp"

namespace transect::cli {
namespace {

struct DistanceOptions {
  TableFile input{};
  std::optional<Box> bounds{};
  double cell = 0;
  Fill fill = Fill::even_odd;
};

void write_pixel_rows(const DistanceField& field, Destination& destination) {
  const Schema schema{
      .layer_name = "distances",
      .fields = {{"x", FieldType::real}, {"y", FieldType::real}, {"distance", FieldType::real}},
      .geometry = GeometryKind::point,
      .geometry_in_tables = false};
  const auto writer = destination.open(schema, {}, field.values.size());
  const double* value = field.values.data();
  for (std::int64_t row = 0; row < field.rows; ++row) {
    for (std::int64_t column = 0; column < field.columns; ++column) {
      const Point<double> at =
          field.transform(static_cast<double>(column), static_cast<double>(row));
      writer->write(std::array<Value, 3>{at.x, at.y, *value++}, {GeometryKind::point, {&at, 1}},
                    {});
    }
  }
  writer->finish();
}

/// Blue inside, and from green to white outside.
std::string field_png(const DistanceField& field) {
  constexpr std::int64_t most_pixels = 1200;  // Along a side of the picture.
  constexpr double shore = 1.0 / 3;
  const std::int64_t step = 1 + (std::max(field.rows, field.columns) - 1) / most_pixels;
  const auto [least, most] = std::ranges::minmax(field.values);
  std::vector<std::uint8_t> pixels;
  for (std::int64_t row = 0; row < field.rows; row += step) {
    for (std::int64_t column = 0; column < field.columns; column += step) {
      const double value = field.values[row * field.columns + column];
      const std::uint32_t colour = palette::elevation(
          value < 0 ? shore / 2 * (1 - value / least) : std::lerp(shore, 1, value / most));
      for (const unsigned shift : {16U, 8U, 0U})
        pixels.push_back(static_cast<std::uint8_t>(colour >> shift));
      pixels.push_back(255);
    }
  }
  return base64_png(
      {pixels.data(), (field.rows + step - 1) / step, (field.columns + step - 1) / step});
}

void draw_field(const DistanceField& field, const FieldGrid& grid, const ShapeInput& input,
                StagedOutput* file) {
  const Box covered{grid.bounds.x0, grid.bounds.y1 - static_cast<double>(field.rows) * grid.cell,
                    grid.bounds.x0 + static_cast<double>(field.columns) * grid.cell,
                    grid.bounds.y1};
  SvgWriter picture(file, {},
                    {.title = input.source.path,
                     .low = {covered.x0, covered.y0},
                     .high = {covered.x1, covered.y1}});
  picture.draw_image(covered, field_png(field));
  picture.sketch({GeometryKind::line, input.coords, input.ring_offsets},
                 {palette::background, 1.5});
  picture.finish();
}

void run_distance(const DistanceOptions& options, Destination& destination, Job& job) {
  const ShapeInput input = job.read([&] { return read_outlines(options.input); });
  Frame about;
  about.include(input.coords);
  const FieldGrid grid{options.bounds.value_or(about.box()), options.cell};
  if (!options.bounds && !(grid.bounds.x0 < grid.bounds.x1 && grid.bounds.y0 < grid.bounds.y1)) {
    throw FileError(input.source.path, "spans no area; give --bounds");
  }
  const DistanceField field = job.compute([&](const Context& context) {
    return input.kind == GeometryKind::line
               ? distance_field(context, LinesView(input.coords, input.ring_offsets), grid)
               : distance_field(context, input.features().filled(options.fill), grid);
  });
  job.write([&] {
    if (destination.format() == "CSV") return write_pixel_rows(field, destination);
    if (destination.format() == "SVG") return draw_field(field, grid, input, destination.file());
    write_raster(*destination.file(), GDALGetDriverByName(destination.format().c_str()),
                 destination.creation().dataset, field, grid, input.source.crs);
  });
}

}  // namespace

void add_distance(Program& program) {
  auto [command, options] =
      program.add("distance", "A raster of distances to the nearest edge, negative inside polygons",
                  run_distance, Writes::raster);
  add_segments_input(command, "IN", "segment", options.input);
  command.add_option("--cell", options.cell, "A pixel's side")
      ->transform(exact_number())
      ->required();
  add_bounds_option(command, options.bounds, "The box to cover; by default that of the input");
  add_fill_option(command, options.fill);
}

}  // namespace transect::cli
