#include "cli/input/shape_input.hpp"

#include <algorithm>
#include <optional>

#include "cli/input/layer_reader.hpp"

namespace transect::cli {
namespace {

/// Why a part does not belong in a layer of a kind; null if it does.
const char* fault_of_part(const LayerReader::Part& part, GeometryKind kind) {
  if (part.kind == GeometryKind::point) return "is a point";
  if (part.kind != kind) {
    return kind == GeometryKind::line ? "is a polygon among lines" : "is a line, not a polygon";
  }
  return std::ranges::all_of(part.coords, is_valid) ? nullptr : invalid_coordinate;
}

ShapeInput read_shapes(const std::string& path, std::optional<GeometryKind> kind) {
  LayerReader layer(path);
  layer.require_geometry();
  ShapeInput input{.source = Source{.path = path, .crs = layer.crs()}};
  while (layer.next()) {
    for (const LayerReader::Part& part : layer.parts()) {
      if (!kind) kind = part.kind;
      if (const char* fault = fault_of_part(part, *kind)) throw layer.error(fault);
      if (!part.is_hole || &part == layer.parts().data()) {
        input.part_offsets.push_back(input.part_offsets.back());
        input.feature_of_part.push_back(static_cast<std::int64_t>(layer.number()));
      }
      ++input.part_offsets.back();
      input.coords.insert(input.coords.end(), part.coords.begin(), part.coords.end());
      input.ring_offsets.push_back(std::ssize(input.coords));
    }
    input.feature_offsets.push_back(input.part_offsets.back());
  }
  layer.note_empty_features();
  input.kind = kind.value_or(GeometryKind::polygon);
  input.source.attributes = layer.take_attributes();
  return input;
}

}  // namespace

ShapeInput read_lines_or_polygons(const std::string& path) {
  return read_shapes(path, std::nullopt);
}

ShapeInput read_polygons(const std::string& path) {
  return read_shapes(path, GeometryKind::polygon);
}

}  // namespace transect::cli
