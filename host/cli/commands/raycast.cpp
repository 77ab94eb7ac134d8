#include <array>
#include <optional>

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
  std::optional<double> radius{};
  bool side = false;
};

Schema ray_schema(const Source& walls, const Source& rays, const RaycastOptions& options) {
  std::vector<Field> fields{{"ray", FieldType::integer},
                            {"wall", FieldType::integer},
                            {"t", FieldType::real},
                            {"x", FieldType::real},
                            {"y", FieldType::real}};
  if (options.side) fields.push_back({"side", FieldType::text});
  if (options.radius) {
    fields.insert(fields.end(), {{"normal_x", FieldType::real}, {"normal_y", FieldType::real}});
  }
  return answer_schema("rays", GeometryKind::line, fields, {"ray", rays}, {"wall", walls});
}

Value side_value(Side side) {
  if (side == Side::none) return {};
  return side == Side::left ? "left" : "right";
}

/// For a `RayHit` or a `SweepHit`.
template <class Hit>
void write_hits(const RaycastOptions& options, const SegmentInput& walls, const SegmentInput& rays,
                const Schema& schema, const Buffer<Hit>& hits, Destination& destination) {
  constexpr bool of_discs = std::is_same_v<Hit, SweepHit<double>>;
  Frame frame{.title = options.walls.path + " and " + options.rays.path};
  include_all(frame, walls);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    frame.include(Segment{rays[i].start, hits[i].wall < 0 ? rays[i].end : rays[i].start});
  }
  const auto writer = destination.open(schema, frame, rays.size());
  std::vector<Value> values;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Hit& hit = hits[i];
    const bool missed = hit.wall < 0;
    std::array path = ends_of(rays[i]);
    if (!missed) {
      path[1] =
          of_discs ? point_at(rays[i], hit.t) : meeting_point(rays[i], hit.t, walls[hit.wall]);
    }
    values = {integer_value(i), std::int64_t{hit.wall}, real_value(hit.t),
              missed ? Value{} : path[1].x, missed ? Value{} : path[1].y};
    if constexpr (of_discs) {
      values.insert(values.end(), {real_value(hit.normal.x), real_value(hit.normal.y)});
      if (!missed) writer->sketch_disc(path[1], options.radius.value_or(0), {palette::answer, 0.6});
    } else if (options.side) {
      values.push_back(side_value(hit.side));
    }
    add_source_values(values, rays.source, i);
    if (!missed) add_source_values(values, walls.source, hit.wall);
    values.resize(schema.fields.size());
    writer->write(values, {GeometryKind::line, path},
                  {missed ? palette::faint : palette::answer, 0.6});
  }
  sketch_all(*writer, walls, {palette::first_input, 1.5});
  writer->finish();
}

void run_raycast(const RaycastOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_valid_segments(options.walls); },
                                    [&] { return read_valid_segments(options.rays); });
  const SegmentInput& walls = inputs.first;
  const SegmentInput& rays = inputs.second;
  const Schema schema = ray_schema(walls.source, rays.source, options);
  const auto write = [&](const auto& hits) {
    job.write([&] { write_hits(options, walls, rays, schema, hits, destination); });
  };
  if (options.radius) {
    write(job.compute([&, radius = *options.radius](const Context& context) {
      Buffer<SweepHit<double>> found(rays.size());
      Walls(context, walls.view()).sweep(rays.view(), radius, found);
      return found;
    }));
  } else {
    write(job.compute([&](const Context& context) {
      Buffer<RayHit<double>> found(rays.size());
      Walls(context, walls.view()).raycast(rays.view(), found);
      return found;
    }));
  }
}

}  // namespace

void add_raycast(Program& program) {
  auto [command, options] =
      program.add("raycast", "The first wall that each ray meets", run_raycast);
  add_segments_input(command, "WALLS", "wall", options.walls);
  add_segments_input(command, "RAYS", "ray", options.rays,
                     "Segments too, each from its start to its end");
  command.add_flag("--side", options.side, "Add the side of the wall that the ray comes from");
  command.add_option("--radius", options.radius, "Move a disc of this radius along each ray")
      ->transform(non_negative_number())
      ->excludes(command.get_option("--side"));
}

}  // namespace transect::cli
