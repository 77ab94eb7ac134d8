#include <map>

#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/piece_layers.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "transect/booleans.hpp"

namespace transect::cli {
namespace {

struct DissolveOptions {
  std::string input{};
  std::vector<std::string> by{};
  Fill fill = Fill::even_odd;
};

/// The input's source with only the fields that are named, in that order.
Source with_only(const Source& source, std::size_t features,
                 const std::vector<std::string>& wanted) {
  const std::vector<Field>& fields = source.attributes.fields();
  std::vector<std::string_view> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.emplace_back(field.name);
  std::vector<std::size_t> places;
  std::vector<Field> chosen;
  for (const std::string_view name : wanted) {
    const auto found = find_columns(source.path, names, {&name, 1});
    if (!found) {
      throw FileError(source.path, "has no field " + std::string(name) +
                                       (names.empty() ? "" : "; it has " + listed(names)));
    }
    places.push_back(found->front());
    chosen.push_back(fields[places.back()]);
  }
  Source keys{.path = source.path, .crs = source.crs, .attributes = Attributes(std::move(chosen))};
  for (std::size_t i = 0; i < features; ++i) {
    for (const std::size_t place : places) keys.attributes.append(source.attributes.row(i)[place]);
  }
  return keys;
}

/// For each feature, the first with the same values.
std::vector<std::int64_t> first_alike(const Attributes& keys, std::size_t features) {
  std::map<std::vector<Value>, std::int64_t> firsts;
  std::vector<std::int64_t> groups;
  for (std::size_t i = 0; i < features; ++i) {
    std::vector key(keys.row(i).begin(), keys.row(i).end());
    for (Value& value : key) {
      if (const auto* real = std::get_if<double>(&value)) value = real_value(*real);
    }
    groups.push_back(firsts.try_emplace(std::move(key), i).first->second);
  }
  return groups;
}

void write_groups(const Source& keys, std::span<const std::int64_t> groups, const Pieces& pieces,
                  Destination& destination) {
  std::map<std::int64_t, std::size_t> sizes;
  for (const std::int64_t group : groups) ++sizes[group];
  Schema schema{.layer_name = "dissolved",
                .fields = {{"source", FieldType::integer}, {"count", FieldType::integer}},
                .geometry = GeometryKind::polygon,
                .multi = has_repeats(pieces.source),
                .crs = keys.crs};
  add_source_fields(schema.fields, {"source", keys});
  Frame frame{.title = keys.path};
  frame.include(pieces.coords);
  const auto writer = destination.open(schema, frame, sizes.size());
  std::size_t end = 0;
  for (const auto& [group, count] : sizes) {
    const std::size_t first = end;
    while (end < pieces.size() && pieces.source[end] == group) ++end;
    std::vector<Value> values{group, integer_value(count)};
    add_source_values(values, keys, group);
    writer->write(values, geometry_between(pieces, first, end),
                  {.colour = palette::second_input, .solid = true});
  }
  writer->finish();
}

void run_dissolve(const DissolveOptions& options, Destination& destination, Job& job) {
  const ShapeInput input =
      job.read([&] { return read_polygons(options.input, Keeps::empty_features); });
  const Source keys = with_only(input.source, input.size(), options.by);
  const std::vector<std::int64_t> groups = first_alike(keys.attributes, input.size());
  const Pieces pieces = job.compute_on_cpu([&](const Context& context) {
    return dissolve(context, input.features().filled(options.fill), groups);
  });
  job.write([&] { write_groups(keys, groups, pieces, destination); });
}

}  // namespace

void add_dissolve(Program& program) {
  auto [command, options] = program.add(
      "dissolve", "Unite all polygons, or those with the same value in a field", run_dissolve);
  command.add_option("IN", options.input, layer_help)->required();
  command.add_option("--by", options.by, "The field; repeat the option for several")
      ->allow_extra_args(false)
      ->type_name("FIELD");
  add_fill_option(command, options.fill);
}

}  // namespace transect::cli
