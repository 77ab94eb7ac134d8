#include "transect/trace.hpp"

#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/messages.hpp"
#include "transect/expression.hpp"
#include "transect/simplify.hpp"

namespace transect::cli {
namespace {

struct TraceCommandOptions {
  std::string expression{};
  std::vector<double> cell{};        ///< A side, or a width and a height.
  TraceOptions grid{};               ///< Its cell is taken from the above.
  std::optional<double> simplify{};  ///< The tolerance.
};

Expression parsed(const std::string& text) {
  try {
    return Expression(text);
  } catch (const SyntaxError& error) {
    throw InvalidInput(std::string("expression, ") + error.what());
  }
}

TraceOptions grid_of(const TraceCommandOptions& options) {
  if (options.cell.empty() || options.cell.size() > 2) {
    throw InvalidInput("--cell takes a side, or a width and a height");
  }
  TraceOptions grid = options.grid;
  grid.cell = {options.cell.front(), options.cell.back()};
  return grid;
}

void write_region(const Region& region, bool tiled, const Frame& frame, Destination& destination) {
  Schema schema{.layer_name = "trace", .fields = {}, .geometry = GeometryKind::polygon};
  if (tiled) schema.fields = {{"tile_x", FieldType::integer}, {"tile_y", FieldType::integer}};
  const auto writer = destination.open(schema, frame, region.size());
  std::vector<Value> values;
  for (std::size_t i = 0; i < region.size(); ++i) {
    if (tiled) values = {std::int64_t{region.tile[i].x}, std::int64_t{region.tile[i].y}};
    writer->write(values, geometry_at(region, i), {.colour = palette::second_input, .solid = true});
  }
  writer->finish();
}

void run_trace(const TraceCommandOptions& options, Destination& destination, Job& job) {
  const Expression expression = parsed(options.expression);
  const TraceOptions grid = grid_of(options);
  Region region =
      job.compute([&](const Context& context) { return trace(context, expression, grid); });
  if (options.simplify) {
    region = job.compute_on_cpu(
        [&](const Context& context) { return simplify(context, region, *options.simplify); });
  }
  if (region.size() == 0) add_notice("no polygons: the expression is below 0 at no grid point");

  const Frame frame{.title = options.expression,
                    .low = {grid.bounds.x0, grid.bounds.y0},
                    .high = {grid.bounds.x1, grid.bounds.y1}};
  job.write([&] { write_region(region, grid.tile != 0, frame, destination); });
}

}  // namespace

void add_trace(Program& program) {
  auto [command, options] =
      program.add("trace", "Polygons of the region where an expression is below 0", run_trace);
  command
      .add_option("EXPR", options.expression, "A function of x and y, such as 'hypot(x, y) - 5'")
      ->required();
  Box& box = options.grid.bounds;
  add_numbers(command, "--bounds", "X0,Y0,X1,Y1", {&box.x0, &box.y0, &box.x1, &box.y1},
              "The box to trace")
      ->required();
  command.add_option("--cell", options.cell, "A cell's side, or its width and height")
      ->transform(exact_number())
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N[,M]")
      ->required();
  command.add_option("--refine", options.grid.refine, "False-position steps on each crossed edge")
      ->check(at_least(0))
      ->capture_default_str();
  command
      .add_option("--subdivide", options.grid.subdivide,
                  "Halve the cells on the boundary this many times")
      ->check(at_least(0));
  command.add_option("--tile", options.grid.tile, "Cut the output every so many cells")
      ->check(at_least(0));
  command.add_option("--simplify", options.simplify, simplify_help)
      ->transform(non_negative_number());
}

}  // namespace transect::cli
