#include "cli/input/point_input.hpp"

#include "cli/input/table_or_layer.hpp"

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

PointInput points_of_layer(const std::string& path, LayerReader& layer) {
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
  PointInput input = read_table_or_layer(file, 2, points_of_table, [&](LayerReader& layer) {
    return points_of_layer(file.path, layer);
  });
  for (std::size_t i = 0; i < input.points.size(); ++i) {
    if (!rules::valid(input.points[i])) throw input.source.invalid_item("point", i);
  }
  return input;
}

}  // namespace transect::cli
