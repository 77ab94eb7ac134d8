#include "cli/commands/source_columns.hpp"

#include <algorithm>

#include "cli/input/columns.hpp"

namespace transect::cli {
namespace {

bool has_field(const std::vector<Field>& fields, const std::string& name) {
  return std::ranges::any_of(fields,
                             [&](const Field& field) { return same_name(field.name, name); });
}

/// Whether an output format keeps its own row number or geometry under this name.
bool is_reserved(const std::string& name) {
  return same_name(name, "fid") || same_name(name, "geom") || same_name(name, "wkt");
}

void add_fields(std::vector<Field>& fields, const NamedSource& input, const Source& other) {
  const auto add = [&](std::string name, FieldType type) {
    while (has_field(fields, name) || is_reserved(name)) name.insert(0, input.role + '_');
    fields.push_back({name, type});
  };
  if (input.source.items != Items::rows) add(input.role + "_feature", FieldType::integer);
  if (input.source.items == Items::edges) add(input.role + "_edge", FieldType::integer);
  for (const Field& field : input.source.attributes.fields()) {
    const bool in_both = has_field(other.attributes.fields(), field.name);
    add(in_both ? input.role + '_' + field.name : field.name, field.type);
  }
}

}  // namespace

Schema answer_schema(std::string layer_name, GeometryKind geometry, std::vector<Field> fields,
                     const NamedSource& first, const NamedSource& second) {
  add_fields(fields, first, second.source);
  add_fields(fields, second, first.source);
  Crs crs = joint_crs(first.source, second.source);
  return {.layer_name = std::move(layer_name),
          .fields = std::move(fields),
          .geometry = geometry,
          .geometry_in_tables = false,
          .crs = std::move(crs)};
}

void add_source_fields(std::vector<Field>& fields, const NamedSource& only) {
  add_fields(fields, only, Source{});
}

void add_source_values(std::vector<Value>& values, const Source& source, std::size_t item) {
  const std::size_t feature = source.items == Items::rows ? item : source.origins[item].feature;
  if (source.items != Items::rows) values.push_back(integer_value(feature));
  if (source.items == Items::edges) values.push_back(integer_value(source.origins[item].edge));
  const auto row = source.attributes.row(feature);
  values.insert(values.end(), row.begin(), row.end());
}

}  // namespace transect::cli
