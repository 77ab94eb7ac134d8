#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/input/point_input.hpp"
#include "cli/input/shape_input.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/paging.hpp"
#include "transect/polygon_index.hpp"

namespace transect::cli {
namespace {

struct LocateOptions {
  std::string polygons{};
  TableFile points{};
  Fill fill = Fill::even_odd;
  bool all = false;
};

/// Writes a row for each pair of a point and a polygon.
class LocationWriter {
 public:
  LocationWriter(const ShapeInput& polygons, const PointInput& points, Destination& destination)
      : polygons_(polygons.source), points_(points) {
    const Schema schema =
        answer_schema("points", GeometryKind::point,
                      {{"point", FieldType::integer}, {"polygon", FieldType::integer}},
                      {"point", points.source}, {"polygon", polygons_});
    width_ = schema.fields.size();
    Frame frame{.title = polygons_.path + " and " + points.source.path};
    frame.include(polygons.coords);
    frame.include(points.points);
    writer_ = destination.open(schema, frame);
    for (std::size_t i = 0; i < polygons.parts().size(); ++i) {
      writer_->sketch(geometry_at(polygons.parts(), i), {palette::first_input});
    }
  }

  /// The polygon is -1 for none.
  void write(std::size_t point, std::int64_t polygon) {
    values_ = {integer_value(point), polygon};
    add_source_values(values_, points_.source, point);
    if (polygon >= 0) add_source_values(values_, polygons_, polygon);
    values_.resize(width_);
    writer_->write(values_, {GeometryKind::point, {&points_.points[point], 1}},
                   {polygon >= 0 ? palette::answer : palette::faint, 4});
  }
  void finish() { writer_->finish(); }

 private:
  const Source& polygons_;
  const PointInput& points_;
  std::size_t width_;
  std::unique_ptr<FeatureWriter> writer_;
  std::vector<Value> values_;
};

void run_locate(const LocateOptions& options, Destination& destination, Job& job) {
  const auto [polygons, input] = job.read_both([&] { return read_polygons(options.polygons); },
                                               [&] { return read_points(options.points); });
  LocationWriter writer = job.write([&] { return LocationWriter(polygons, input, destination); });
  const auto index = job.build([&](const Context& context) {
    return PolygonIndex<>(context, polygons.features(), options.fill);
  });
  if (options.all) {
    for_each_page(
        job, index, input.points.size(), destination,
        [&](const PolygonIndex<>& built, const Page& page) {
          return built.containing(input.points, page);
        },
        [&](const Matches<>& found) {
          for (const Match& match : found.pairs) writer.write(match.query, match.item);
        });
  } else {
    const auto found = job.query(index, [&](const PolygonIndex<>& built) {
      Buffer<std::int32_t> lowest(input.points.size());
      built.locate(input.points, lowest);
      return lowest;
    });
    job.write([&] {
      for (std::size_t i = 0; i < found.size(); ++i) writer.write(i, found[i]);
    });
  }
  job.write([&] { writer.finish(); });
}

}  // namespace

void add_locate(Program& program) {
  auto [command, options] =
      program.add("locate", "The polygon that contains each point", run_locate);
  command.add_option("POLYGONS", options.polygons, layer_help)->required();
  add_points_input(command, options.points);
  command.add_flag("--all", options.all,
                   "A row for every polygon that contains a point, not the first");
  add_fill_option(command, options.fill);
}

}  // namespace transect::cli
