#include "cli/input/point_input.hpp"

#include "cli/input/layer_reader.hpp"
#include "cli/input/layer_table.hpp"
#include "cli/input/text_table.hpp"

namespace transect::cli {
namespace {

PointInput points_of_table(Table table) {
  PointInput input{.source = std::move(table.source)};
  input.points.reserve(table.numbers.size() / 2);
  for (std::size_t i = 0; i < table.numbers.size(); i += 2) {
    input.points.push_back({table.numbers[i], table.numbers[i + 1]});
  }
  return input;
}

PointInput read_any_points(const TableFile& file) {
  const std::string& path = file.path;
  const CoordinateColumns columns(file, 2);
  if (auto table = read_text_table(path, columns)) return points_of_table(std::move(*table));
  LayerReader layer(path);
  if (!layer.has_geometry() || columns.are_named())
    return points_of_table(read_layer_table(path, layer, columns));
  PointInput input{.source = Source{.path = path, .crs = layer.crs(), .items = Items::points}};
  while (layer.next()) {
    for (const LayerReader::Part& part : layer.parts()) {
      if (part.kind != GeometryKind::point) {
        throw layer.error("has a line or a polygon, where points are needed");
      }
      input.points.push_back(part.coords[0]);
      input.source.origins.push_back({layer.number(), 0});
    }
  }
  layer.note_empty_features();
  layer.note_flattening();
  input.source.attributes = layer.take_attributes();
  return input;
}

}  // namespace

PointInput read_points(const TableFile& file) {
  PointInput input = read_any_points(file);
  for (std::size_t i = 0; i < input.points.size(); ++i) {
    if (!is_valid(input.points[i])) throw input.source.invalid_item("point", i);
  }
  return input;
}

}  // namespace transect::cli
