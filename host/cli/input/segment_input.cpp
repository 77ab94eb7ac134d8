#include "cli/input/segment_input.hpp"

#include <array>

#include "cli/input/layer_reader.hpp"
#include "cli/input/text_table.hpp"

namespace transect::cli {
namespace {

constexpr std::array<std::string_view, 4> segment_columns{"x0", "y0", "x1", "y1"};

SegmentInput read_edges(const std::string& path, LayerReader& layer) {
  SegmentInput input{.source = Source{.path = path, .crs = layer.crs(), .items = Items::edges}};
  while (layer.next()) {
    std::size_t edge = 0;
    for (const LayerReader::Part& part : layer.parts()) {
      if (part.coords.size() == 1) {
        throw layer.error("has a point, where lines or polygons are needed");
      }
      for (std::size_t i = 1; i < part.coords.size(); ++i) {
        const Point<double> start = part.coords[i - 1];
        const Point<double> end = part.coords[i];
        input.coordinates.insert(input.coordinates.end(), {start.x, start.y, end.x, end.y});
        input.source.origins.push_back({layer.number(), edge++});
      }
    }
  }
  layer.note_empty_features();
  layer.note_flattening();
  input.source.attributes = layer.take_attributes();
  return input;
}

}  // namespace

SegmentInput read_segments(const std::string& path) {
  if (auto coordinates = read_text_table(path, segment_columns)) {
    return {.source = Source{.path = path}, .coordinates = std::move(*coordinates)};
  }
  LayerReader layer(path);
  if (layer.has_geometry()) return read_edges(path, layer);
  return {.source = Source{.path = path}, .coordinates = layer.read_columns(segment_columns)};
}

SegmentInput read_valid_segments(const std::string& path) {
  SegmentInput input = read_segments(path);
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (!rules::valid(input[i])) throw input.source.invalid_item("segment", i);
  }
  return input;
}

}  // namespace transect::cli
