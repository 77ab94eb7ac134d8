#include "cli/commands/derived_layer.hpp"

#include <algorithm>

#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"

namespace transect::cli {

DerivedLayer::Shapes DerivedLayer::features_of(const ShapeInput& input) {
  return {input.size(), input.has_multi()};
}

DerivedLayer::DerivedLayer(const std::string& name, const ShapeInput& input,
                           std::span<const Field> own_fields, const Shapes& shapes,
                           Destination& destination)
    : source_(input.source) {
  Schema schema{.layer_name = name,
                .fields = {{"source", FieldType::integer}},
                .geometry = shapes.kind.value_or(input.kind),
                .has_z = !input.heights.empty(),
                .has_m = !input.measures.empty(),
                .multi = shapes.multi,
                .crs = source_.crs};
  schema.fields.insert(schema.fields.end(), own_fields.begin(), own_fields.end());
  add_source_fields(schema.fields, {"source", source_});
  Frame frame{.title = source_.path};
  frame.include(input.coords);
  frame.include(shapes.coords);
  writer_ = destination.open(schema, frame, shapes.count);
}

void DerivedLayer::write(std::size_t feature, const Geometry& shape,
                         std::span<const Value> own_values) {
  values_.assign(1, integer_value(feature));
  values_.insert(values_.end(), own_values.begin(), own_values.end());
  add_source_values(values_, source_, feature);
  writer_->write(values_, shape, {.colour = palette::second_input, .solid = true});
}

}  // namespace transect::cli
