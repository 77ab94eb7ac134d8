#include <algorithm>
#include <optional>

#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/input/point_input.hpp"
#include "cli/output/palette.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

struct VisibleOptions {
  TableFile walls{};
  TableFile points{};
  std::optional<Box> bounds{};
};

void run_visible(const VisibleOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_valid_segments(options.walls); },
                                    [&] { return read_points(options.points); });
  const SegmentInput& walls = inputs.first;
  const PointInput& input = inputs.second;
  const std::span<const Point<double>> points = input.points;
  Schema schema{.layer_name = "regions",
                .fields = {{"source", FieldType::integer}},
                .geometry = GeometryKind::polygon,
                .crs = joint_crs(walls.source, input.source)};
  add_source_fields(schema.fields, {"source", input.source});
  Frame frame{.title = options.walls.path + " and " + options.points.path};
  include_all(frame, walls);
  frame.include(points);
  const Box bounds = options.bounds.value_or(frame.box());
  frame.include(Segment<double>{{bounds.x0, bounds.y0}, {bounds.x1, bounds.y1}});
  const auto writer = job.write([&] { return destination.open(schema, frame); });
  const auto index = job.compute_on_cpu(
      [&](const Context&) { return Walls(Context::cpu(job.options().threads), walls.view()); });

  Progress progress("searching", destination.is_terminal() ? 0 : points.size());
  const std::size_t per_page = job.budget().page_regions();
  std::size_t blind = points.size();
  std::vector<Value> values;
  for (std::size_t first = 0; first < points.size(); first += per_page) {
    const std::span page = points.subspan(first, std::min(per_page, points.size() - first));
    const Pieces regions =
        job.compute_on_cpu([&](const Context&) { return index.visible_from(page, bounds); });
    job.write([&] {
      for (std::size_t i = 0; i < regions.size(); ++i) {
        if (i == 0 || regions.source[i] != regions.source[i - 1]) --blind;
        const std::size_t point = first + regions.source[i];
        values = {integer_value(point)};
        add_source_values(values, input.source, point);
        writer->write(values, geometry_at(regions, i), {palette::distinct(point + 1), 0.5});
      }
    });
    progress.advance_to(first + page.size());
  }
  job.write([&] {
    sketch_all(*writer, walls, {palette::text, 1.5});
    sketch_all(*writer, points, {palette::text, 5});
    writer->finish();
  });
  if (blind != 0) {
    add_notice("points that see nothing, being on a wall or outside the bounds: " +
               std::to_string(blind));
  }
}

}  // namespace

void add_visible(Program& program) {
  auto [command, options] = program.add("visible", "The region that each point sees", run_visible);
  add_segments_input(command, "WALLS", "wall", options.walls);
  add_points_input(command, options.points);
  add_bounds_option(command, options.bounds, "Where sight ends; by default the box of both inputs");
}

}  // namespace transect::cli
