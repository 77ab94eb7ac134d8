#include <array>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

struct RaycastOptions {
  TableFile walls{};
  TableFile rays{};
  bool side = false;
};

Schema ray_schema(const Source& walls, const Source& rays, bool side) {
  std::vector<Field> fields{{"ray", FieldType::integer},
                            {"wall", FieldType::integer},
                            {"t", FieldType::real},
                            {"x", FieldType::real},
                            {"y", FieldType::real}};
  if (side) fields.push_back({"side", FieldType::text});
  return answer_schema("rays", GeometryKind::line, fields, {"ray", rays}, {"wall", walls});
}

Value side_value(Side side) {
  if (side == Side::none) return {};
  return side == Side::left ? "left" : "right";
}

void run_raycast(const RaycastOptions& options, Destination& destination, Job& job) {
  const auto [walls, rays] = job.read_both([&] { return read_valid_segments(options.walls); },
                                           [&] { return read_valid_segments(options.rays); });
  const Schema schema = ray_schema(walls.source, rays.source, options.side);
  const auto hits = job.compute([&](const Context& context) {
    Buffer<RayHit<double>> found(rays.size());
    Walls(context, walls.view()).raycast(rays.view(), found);
    return found;
  });

  job.write([&] {
    Frame frame{.title = options.walls.path + " and " + options.rays.path};
    include_all(frame, walls);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      frame.include(Segment{rays[i].start, hits[i].wall < 0 ? rays[i].end : rays[i].start});
    }
    const auto writer = destination.open(schema, frame, rays.size());
    std::vector<Value> values;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const RayHit<double>& hit = hits[i];
      const bool missed = hit.wall < 0;
      std::array path = ends_of(rays[i]);
      if (!missed) path[1] = meeting_point(rays[i], hit.t, walls[hit.wall]);
      values = {integer_value(i), std::int64_t{hit.wall}, real_value(hit.t),
                missed ? Value{} : path[1].x, missed ? Value{} : path[1].y};
      if (options.side) values.push_back(side_value(hit.side));
      add_source_values(values, rays.source, i);
      if (!missed) add_source_values(values, walls.source, hit.wall);
      values.resize(schema.fields.size());
      writer->write(values, {GeometryKind::line, path},
                    {missed ? palette::faint : palette::answer, 0.6});
    }
    sketch_all(*writer, walls, {palette::first_input, 1.5});
    writer->finish();
  });
}

}  // namespace

void add_raycast(Program& program) {
  auto [command, options] =
      program.add("raycast", "The first wall that each ray meets", run_raycast);
  command.add_option("WALLS", options.walls.path, segments_help)->required();
  add_segment_columns(command, "wall", options.walls);
  command.add_option("RAYS", options.rays.path, "Segments too, each from its start to its end")
      ->required();
  add_segment_columns(command, "ray", options.rays);
  command.add_flag("--side", options.side, "Add the side of the wall that the ray comes from");
}

}  // namespace transect::cli
