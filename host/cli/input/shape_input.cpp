#include "cli/input/shape_input.hpp"

#include <algorithm>
#include <optional>

#include "cli/batch_geometry.hpp"
#include "cli/input/table_or_layer.hpp"

namespace transect::cli {
namespace {

/// Why a part does not belong in a layer of a kind; null if it does.
const char* fault_of_part(const LayerReader::Part& part, GeometryKind kind, bool takes_points) {
  if (part.kind == GeometryKind::point && (!takes_points || kind != part.kind)) return "is a point";
  if (part.kind != kind) {
    if (kind == GeometryKind::point) return "is a line or a polygon among points";
    return kind == GeometryKind::line ? "is a polygon among lines" : "is a line, not a polygon";
  }
  return std::ranges::all_of(part.coords, [](Point<double> p) { return rules::valid(p); })
             ? nullptr
             : invalid_coordinate;
}

/// Vertices before `place` that have no value get 0.
void put_at(std::size_t place, const std::vector<double>& values, std::vector<double>& all) {
  if (values.empty()) return;
  all.resize(place);
  all.insert(all.end(), values.begin(), values.end());
}

ShapeInput read_shapes(const std::string& path, LayerReader& layer,
                       std::optional<GeometryKind> kind, Keeps keeps, bool takes_points = false) {
  layer.require_geometry();
  ShapeInput input{.source = Source{.path = path, .crs = layer.crs()}};
  while (layer.next()) {
    ShapeInput::Form form{.multi = layer.is_multi(), .has_z = false, .has_m = false};
    for (const LayerReader::Part& part : layer.parts()) {
      if (!kind) kind = part.kind;
      if (const char* fault = fault_of_part(part, *kind, takes_points)) throw layer.error(fault);
      if (!part.is_hole || &part == layer.parts().data()) {
        input.part_offsets.push_back(input.part_offsets.back());
      }
      ++input.part_offsets.back();
      if (keeps == Keeps::empty_features_z_and_m) {
        put_at(input.coords.size(), part.heights, input.heights);
        put_at(input.coords.size(), part.measures, input.measures);
        form.has_z = form.has_z || !part.heights.empty();
        form.has_m = form.has_m || !part.measures.empty();
      }
      input.coords.insert(input.coords.end(), part.coords.begin(), part.coords.end());
      input.ring_offsets.push_back(std::ssize(input.coords));
    }
    input.feature_offsets.push_back(input.part_offsets.back());
    input.feature_parts.push_back(std::ssize(input.part_offsets) - 1);
    input.forms.push_back(form);
  }
  if (!input.heights.empty()) input.heights.resize(input.coords.size());
  if (!input.measures.empty()) input.measures.resize(input.coords.size());
  if (keeps == Keeps::outlines) layer.note_empty_features();
  if (keeps != Keeps::empty_features_z_and_m) layer.note_flattening();
  input.kind = kind.value_or(GeometryKind::polygon);
  input.source.attributes = layer.take_attributes();
  return input;
}

/// Each row is a point or a segment.
template <std::size_t Vertices>
ShapeInput shapes_of_table(Table table) {
  ShapeInput input{.source = std::move(table.source),
                   .kind = Vertices == 1 ? GeometryKind::point : GeometryKind::line};
  for (std::size_t i = 0; i < table.numbers.size() / (2 * Vertices); ++i) {
    for (std::size_t j = Vertices * i; j < Vertices * (i + 1); ++j) {
      input.coords.push_back({table.numbers[2 * j], table.numbers[2 * j + 1]});
      if (!rules::valid(input.coords.back())) {
        throw input.source.invalid_item(Vertices == 1 ? "point" : "segment", i);
      }
    }
    input.ring_offsets.push_back(std::ssize(input.coords));
    input.forms.push_back({});
    input.part_offsets.push_back(std::ssize(input.forms));
  }
  input.feature_offsets = input.feature_parts = input.part_offsets;
  return input;
}

}  // namespace

Geometry ShapeInput::feature(std::size_t i) const {
  Geometry shape = geometry_between(parts(), feature_parts[i], feature_parts[i + 1]);
  shape.kind = kind;
  shape.multi = forms[i].multi;
  if (forms[i].has_z) shape.heights = heights;
  if (forms[i].has_m) shape.measures = measures;
  return shape;
}

void ShapeInput::number_by_feature(std::span<std::int64_t> numbers) const {
  for (std::int64_t& line : numbers) {
    line = std::ranges::upper_bound(feature_offsets, line) - feature_offsets.begin() - 1;
  }
}

ShapeInput read_lines_or_polygons(const std::string& path, Keeps keeps) {
  LayerReader layer(path);
  return read_shapes(path, layer, std::nullopt, keeps);
}

ShapeInput read_polygons(const std::string& path, Keeps keeps) {
  LayerReader layer(path);
  return read_shapes(path, layer, GeometryKind::polygon, keeps);
}

ShapeInput read_outlines(const TableFile& file) {
  return read_table_or_layer(file, 4, shapes_of_table<2>, [&](LayerReader& layer) {
    return read_shapes(file.path, layer, std::nullopt, Keeps::outlines);
  });
}

ShapeInput read_any_shapes(const TableFile& file) {
  const auto of_layer = [&](LayerReader& layer) {
    return read_shapes(file.path, layer, std::nullopt, Keeps::empty_features, true);
  };
  try {
    if (file.columns.size() != 2) return read_table_or_layer(file, 4, shapes_of_table<2>, of_layer);
  } catch (const WrongItems&) {
    if (!file.columns.empty()) throw;
  }
  return read_table_or_layer(file, 2, shapes_of_table<1>, of_layer);
}

}  // namespace transect::cli
