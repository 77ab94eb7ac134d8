#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/feature.hpp"
#include "cli/input/source.hpp"
#include "cli/output/feature_writer.hpp"

// The columns that follow a result's own, and say where its two items came from.
namespace transect::cli {

/// An input and the result's field that numbers its items, such as "a" or "segment".
struct NamedSource {
  std::string role;
  const Source& source;
};

/// For rows whose fields are the whole answer about an item of each input. After `fields` come, for
/// each input, ROLE_feature and ROLE_edge where its items have them, and then its attributes. An
/// attribute keeps its name if that is free, and otherwise gets ROLE_ in front. Throws `FileError`
/// if the inputs' CRSs differ.
[[nodiscard]] Schema answer_schema(std::string layer_name, GeometryKind geometry,
                                   std::vector<Field> fields, const NamedSource& first,
                                   const NamedSource& second);
/// Adds those fields for a result of one input.
void add_source_fields(std::vector<Field>& fields, const NamedSource& only);

/// Adds one input's values for those fields.
void add_source_values(std::vector<Value>& values, const Source& source, std::size_t item);

}  // namespace transect::cli
