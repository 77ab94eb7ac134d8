#include "cli/input/point_input.hpp"

#include <array>

#include "cli/input/layer_reader.hpp"
#include "cli/input/text_table.hpp"

namespace transect::cli {
namespace {

constexpr std::array<std::string_view, 2> point_columns{"x", "y"};

PointInput points_of_table(const std::string& path, const std::vector<double>& numbers) {
  PointInput input{.source = Source{.path = path}};
  input.points.reserve(numbers.size() / 2);
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    input.points.push_back({numbers[i], numbers[i + 1]});
  }
  return input;
}

PointInput read_any_points(const std::string& path) {
  if (const auto numbers = read_text_table(path, point_columns)) {
    return points_of_table(path, *numbers);
  }
  LayerReader layer(path);
  if (!layer.has_geometry()) return points_of_table(path, layer.read_columns(point_columns));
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

PointInput read_points(const std::string& path) {
  PointInput input = read_any_points(path);
  for (std::size_t i = 0; i < input.points.size(); ++i) {
    if (!is_valid(input.points[i])) throw input.source.invalid_item("point", i);
  }
  return input;
}

}  // namespace transect::cli
