#include <array>
#include <limits>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/input/point_input.hpp"
#include "cli/output/palette.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

struct NearestOptions {
  TableFile walls{};
  TableFile points{};
  double max_distance = std::numeric_limits<double>::infinity();
};

void run_nearest(const NearestOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_valid_segments(options.walls); },
                                    [&] { return read_points(options.points); });
  const SegmentInput& walls = inputs.first;
  const PointInput& input = inputs.second;
  const Schema schema = answer_schema("nearest", GeometryKind::line,
                                      {{"point", FieldType::integer},
                                       {"wall", FieldType::integer},
                                       {"distance", FieldType::real},
                                       {"t", FieldType::real},
                                       {"x", FieldType::real},
                                       {"y", FieldType::real}},
                                      {"point", input.source}, {"wall", walls.source});
  const auto nearest = job.compute([&](const Context& context) {
    Buffer<NearestWall<double>> found(input.points.size());
    Walls(context, walls.view()).nearest(input.points, found, options.max_distance);
    return found;
  });

  job.write([&] {
    Frame frame{.title = options.walls.path + " and " + options.points.path};
    include_all(frame, walls);
    frame.include(input.points);
    const auto writer = destination.open(schema, frame, nearest.size());
    sketch_all(*writer, walls, {palette::first_input, 1.5});
    std::vector<Value> values;
    for (std::size_t i = 0; i < nearest.size(); ++i) {
      const NearestWall<double>& found = nearest[i];
      values = {integer_value(i),    std::int64_t{found.wall},  real_value(found.distance),
                real_value(found.t), real_value(found.point.x), real_value(found.point.y)};
      add_source_values(values, input.source, i);
      if (found.wall >= 0) add_source_values(values, walls.source, found.wall);
      values.resize(schema.fields.size());
      const std::array path{input.points[i], found.wall >= 0 ? found.point : input.points[i]};
      writer->write(values, {GeometryKind::line, path}, {palette::answer});
    }
    sketch_all(*writer, input.points, {palette::second_input, 4});
    writer->finish();
  });
}

}  // namespace

void add_nearest(Program& program) {
  auto [command, options] =
      program.add("nearest", "The wall that is nearest to each point", run_nearest);
  add_segments_input(command, "WALLS", "wall", options.walls);
  add_points_input(command, options.points);
  command.add_option("--max-distance", options.max_distance, "Only walls at most this far away")
      ->transform(non_negative_number());
}

}  // namespace transect::cli
