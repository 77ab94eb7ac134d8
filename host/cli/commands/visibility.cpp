#include <algorithm>
#include <array>
#include <bit>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/input/point_input.hpp"
#include "cli/input/shape_input.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/messages.hpp"
#include "transect/polygon_index.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

struct VisibilityOptions {
  TableFile walls{};
  TableFile points{};
  double radius = 0;
  bool obstacles = false;
  Fill fill = Fill::even_odd;
};

Schema visibility_schema(const Source& walls, const Source& points) {
  Schema schema = answer_schema("visible", GeometryKind::line,
                                {{"a", FieldType::integer}, {"b", FieldType::integer}},
                                {"a", points}, {"b", points});
  schema.crs = joint_crs(walls, points);
  return schema;
}

/// Calls `visit(column)` for each entry of a row that is set.
template <class Visit>
void for_each_in_row(const BitMatrix<>& matrix, std::size_t row, const Visit& visit) {
  for (std::size_t word = 0; word < matrix.row_words(); ++word) {
    for (std::uint64_t bits = matrix.words[row * matrix.row_words() + word]; bits != 0;
         bits &= bits - 1) {
      visit(64 * word + std::countr_zero(bits));
    }
  }
}

/// The pairs whose lower point is in a block that starts at point `first`.
void write_block(const PointInput& input, std::size_t first, const BitMatrix<>& within,
                 const BitMatrix<>& beyond, FeatureWriter& writer) {
  std::vector<Value> values;
  for (std::size_t row = 0; row < within.rows; ++row) {
    const auto write = [&, a = first + row](std::size_t b) {
      if (b <= a) return;
      values = {integer_value(a), integer_value(b)};
      add_source_values(values, input.source, a);
      add_source_values(values, input.source, b);
      writer.write(values, {GeometryKind::line, std::array{input.points[a], input.points[b]}},
                   {palette::answer, 0.2});
    };
    for_each_in_row(within, row, [&](std::size_t column) { write(first + column); });
    for_each_in_row(beyond, row, [&](std::size_t column) { write(first + within.rows + column); });
  }
}

/// Goes through the matrix in blocks of rows, with `look(index, points...)` for each.
template <class Index, class Look>
void write_visible_pairs(const OnEachBackend<Index>& index, const Look& look,
                         const PointInput& input, FeatureWriter& writer,
                         const Destination& destination, Job& job) {
  const std::span<const Point<double>> points = input.points;
  const auto pairs_among = [](std::size_t count) { return count * count / 2; };
  Progress progress("searching", destination.is_terminal() ? 0 : pairs_among(points.size()));
  for (std::span rest = points; !rest.empty();) {
    const std::size_t first = points.size() - rest.size();
    const std::span block =
        rest.first(std::clamp<std::size_t>(job.budget().page_bits() / rest.size(), 1, rest.size()));
    rest = rest.subspan(block.size());
    const BitMatrix<> within =
        job.query(index, [&](const Index& built) { return look(built, block); });
    const BitMatrix<> beyond =
        job.query(index, [&](const Index& built) { return look(built, block, rest); });
    job.write([&] { write_block(input, first, within, beyond, writer); });
    progress.advance_to(pairs_among(points.size()) - pairs_among(rest.size()));
  }
  job.write([&] { sketch_all(writer, points, {palette::second_input, 4}); });
}

void look_past_walls(const VisibilityOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_valid_segments(options.walls); },
                                    [&] { return read_points(options.points); });
  const SegmentInput& walls = inputs.first;
  const PointInput& input = inputs.second;
  const auto writer = job.write([&] {
    Frame frame{.title = options.walls.path + " and " + options.points.path};
    include_all(frame, walls);
    frame.include(input.points);
    return destination.open(visibility_schema(walls.source, input.source), frame);
  });
  write_visible_pairs(
      job.build([&](const Context& context) { return Walls(context, walls.view()); }),
      [&](const Walls<double>& index, auto... points) {
        return index.visibility(points..., options.radius);
      },
      input, *writer, destination, job);
  job.write([&] {
    sketch_all(*writer, walls, {palette::first_input, 1.5});
    writer->finish();
  });
}

void look_past_obstacles(const VisibilityOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_polygons(options.walls.path); },
                                    [&] { return read_points(options.points); });
  const ShapeInput& obstacles = inputs.first;
  const PointInput& input = inputs.second;
  const auto writer = job.write([&] {
    Frame frame{.title = options.walls.path + " and " + options.points.path};
    frame.include(obstacles.coords);
    frame.include(input.points);
    auto opened = destination.open(visibility_schema(obstacles.source, input.source), frame);
    for (std::size_t i = 0; i < obstacles.size(); ++i)
      opened->sketch(obstacles.feature(i), {palette::first_input});
    return opened;
  });
  write_visible_pairs(
      job.build([&](const Context& context) {
        return PolygonIndex<>(context, obstacles.features(), options.fill);
      }),
      [](const PolygonIndex<>& index, auto... points) { return index.visibility(points...); },
      input, *writer, destination, job);
  job.write([&] { writer->finish(); });
}

void run_visibility(const VisibilityOptions& options, Destination& destination, Job& job) {
  (options.obstacles ? look_past_obstacles : look_past_walls)(options, destination, job);
}

}  // namespace

void add_visibility(Program& program) {
  auto [command, options] = program.add(
      "visibility", "Every pair of points that no wall hides from each other", run_visibility);
  add_segments_input(command, "WALLS", "wall", options.walls);
  add_points_input(command, options.points);
  command
      .add_option("--radius", options.radius, "Pairs between which a disc of this radius can move")
      ->transform(non_negative_number());
  CLI::Option* obstacles =
      command.add_flag("--obstacles", options.obstacles,
                       "WALLS are polygons, and only their interior hides; a pair may graze them");
  obstacles->excludes("--radius", "--wall-columns");
  add_fill_option(command, options.fill)->needs(obstacles);
}

}  // namespace transect::cli
