#include "cli/commands/clip.hpp"

#include <algorithm>
#include <numeric>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/file_error.hpp"
#include "cli/output/palette.hpp"
#include "transect/clip.hpp"

namespace transect::cli {
namespace {

struct ClipOptions {
  std::string segments;
  std::string polygons;
};

Schema schema_for(const Source& segments, const Source& polygons) {
  Schema schema{.layer_name = "clips",
                .fields = {{"segment", FieldType::integer},
                           {"polygon", FieldType::integer},
                           {"hit", FieldType::integer},
                           {"t_enter", FieldType::real},
                           {"t_exit", FieldType::real},
                           {"edge_enter", FieldType::integer},
                           {"edge_exit", FieldType::integer}},
                .geometry = GeometryKind::line,
                .geometry_in_tables = false,
                .crs = joint_crs(segments, polygons)};
  add_source_fields(schema.fields, {"segment", segments}, {"polygon", polygons});
  return schema;
}

Value hit_value(ClipStatus status) {
  if (status == ClipStatus::invalid) return "invalid";
  return integer_value(status == ClipStatus::hit ? 1 : 0);
}

void run_clip(const ClipOptions& options, Destination& destination, Job& job) {
  const auto [segments, polygons] =
      job.read_both([&] { return read_segments(options.segments); },
                    [&] { return read_single_rings(options.polygons); });
  if (polygons.size() != 1 && polygons.size() != segments.size()) {
    throw FileError(options.polygons, "has " + std::to_string(polygons.size()) + " polygons and " +
                                          options.segments + " has " +
                                          std::to_string(segments.size()) +
                                          " segments, but clip needs one for all or one for each");
  }
  const ConvexPolygons<double> convex = job.read([&] { return check_convex(polygons); });
  const auto results =
      job.compute([&](const Context& context) { return clip_rows(context, segments, convex); });
  job.write([&] { write_clips(segments, polygons, results, destination); });
}

}  // namespace

void add_clip(Program& program) {
  auto [command, options] = program.add("clip", "Clip segments to convex polygons", run_clip);
  command.input("SEGMENTS", options.segments, segments_help);
  command.input("POLYGONS", options.polygons, "A layer of one polygon, or of one for each segment");
}

ConvexPolygons<double> check_convex(const RingInput& polygons) {
  try {
    return {polygons.coords, polygons.offsets};
  } catch (const InvalidInput& error) {
    throw FileError(polygons.source.path, error.what());
  }
}

Buffer<Clip<double>> clip_rows(const Context& context, const SegmentInput& segments,
                               const ConvexPolygons<double>& polygons) {
  Buffer<Clip<double>> results(segments.size());
  if (polygons.size() == 1) {
    clip(context, segments.view(), polygons, results);
  } else {
    Buffer<std::uint32_t> which(segments.size());
    std::iota(which.begin(), which.end(), 0U);
    clip(context, segments.view(), polygons, which, results);
  }
  return results;
}

void write_clips(const SegmentInput& segments, const RingInput& polygons,
                 std::span<const Clip<double>> results, Destination& destination) {
  Frame frame{.title = segments.source.path + " and " + polygons.source.path};
  for (std::size_t i = 0; i < results.size(); ++i) frame.include(segments[i]);
  for (const Point<double>& vertex : polygons.coords) frame.include(vertex);
  const auto writer =
      destination.open(schema_for(segments.source, polygons.source), frame, results.size());
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    writer->sketch(polygons[i], {palette::first_input, 2});
  }

  std::vector<Value> values;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Clip<double>& result = results[i];
    const std::size_t polygon = polygons.size() == 1 ? 0 : i;
    const bool hit = result.status == ClipStatus::hit;
    const auto edge = [&](std::int64_t number) { return hit ? Value{number} : Value{}; };
    values = {integer_value(i),           integer_value(polygon),    hit_value(result.status),
              real_value(result.t_enter), real_value(result.t_exit), edge(result.edge_enter),
              edge(result.edge_exit)};
    add_source_values(values, segments.source, i);
    add_source_values(values, polygons.source, polygon);

    const Segment<double> segment = segments[i];
    const std::array whole = ends_of(segment);
    if (hit) {
      const std::array inside{point_at(segment, result.t_enter), point_at(segment, result.t_exit)};
      writer->sketch({GeometryKind::line, whole}, {palette::faint});
      writer->write(values, {GeometryKind::line, inside}, {palette::answer, 2});
    } else {
      writer->write(values, {GeometryKind::line, whole}, {palette::faint});
    }
  }
  writer->finish();
  note_invalid_rows(std::ranges::count(results, ClipStatus::invalid, &Clip<double>::status));
}

}  // namespace transect::cli
