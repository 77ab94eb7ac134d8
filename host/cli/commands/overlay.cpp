#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/piece_layers.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "transect/booleans.hpp"

namespace transect::cli {
namespace {

struct OverlayOptions {
  std::string a{};
  std::string b{};
  Overlay how = Overlay::intersection;
  Fill fill = Fill::even_odd;
  std::optional<Fill> b_fill{};
};

void write_overlay(const ShapeInput& a, const ShapeInput& b, const OverlayPieces& pieces,
                   bool with_b, Destination& destination) {
  // No piece of a difference lies in B, so it has none of B's fields.
  const Source without_fields{.path = b.source.path, .crs = b.source.crs};
  std::vector<Field> fields{{"a", FieldType::integer}};
  if (with_b) fields.push_back({"b", FieldType::integer});
  Schema schema = answer_schema("overlay", GeometryKind::polygon, fields, {"a", a.source},
                                {"b", with_b ? b.source : without_fields});
  schema.geometry_in_tables = true;
  const auto each_row = [&](const auto& visit) {
    for_each_run(pieces.size(), visit, pieces.source, pieces.other);
  };
  std::size_t rows = 0;
  each_row([&](std::size_t, std::size_t) { ++rows; });
  schema.multi = rows < pieces.size();
  Frame frame{.title = a.source.path + " and " + b.source.path};
  frame.include(pieces.coords);
  const auto writer = destination.open(schema, frame, rows);
  std::vector<Value> values;
  const auto add_attributes = [&](const Source& source, std::int64_t feature) {
    if (feature >= 0) return add_source_values(values, source, feature);
    values.resize(values.size() + source.attributes.fields().size());
  };
  each_row([&](std::size_t first, std::size_t end) {
    const auto [i, j] = std::pair(pieces.source[first], pieces.other[first]);
    values.assign(1, i < 0 ? Value{} : i);
    if (with_b) values.push_back(j < 0 ? Value{} : j);
    add_attributes(a.source, i);
    if (with_b) add_attributes(b.source, j);
    const auto colour = j < 0   ? palette::first_input
                        : i < 0 ? palette::second_input
                                : palette::answer;
    writer->write(values, geometry_between(pieces, first, end), {.colour = colour, .solid = true});
  });
  writer->finish();
}

void run_overlay(const OverlayOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_polygons(options.a); },
                                    [&] { return read_polygons(options.b); });
  const ShapeInput& a = inputs.first;
  const ShapeInput& b = inputs.second;
  std::ignore = joint_crs(a.source, b.source);
  const OverlayPieces pieces = job.compute_on_cpu([&](const Context& context) {
    return overlay(context, a.features().filled(options.fill),
                   b.features().filled(options.b_fill.value_or(options.fill)), options.how);
  });
  job.write([&] { write_overlay(a, b, pieces, options.how != Overlay::difference, destination); });
}

}  // namespace

void add_overlay(Program& program) {
  auto [command, options] =
      program.add("overlay", "Intersect, subtract or unite two polygon layers", run_overlay);
  command.add_option("A", options.a, layer_help)->required();
  command.add_option("B", options.b, "Another")->required();
  add_choice(command, "--how", options.how, "intersection|difference|union",
             "What they share, by default; what is only in A; or both and what is only in B");
  add_fill_option(command, options.fill);
  add_choice(command, "--b-fill", options.b_fill, "even-odd|non-zero", "Another rule for B");
}

}  // namespace transect::cli
