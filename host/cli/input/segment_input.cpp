#include "cli/input/segment_input.hpp"

#include "cli/input/layer_reader.hpp"
#include "cli/input/layer_table.hpp"
#include "cli/input/text_table.hpp"

namespace transect::cli {
namespace {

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

SegmentInput read_segments(const TableFile& file) {
  const CoordinateColumns columns(file, 4);
  std::optional<Table> table = read_text_table(file.path, columns);
  if (!table) {
    LayerReader layer(file.path);
    if (layer.has_geometry() && !columns.are_named()) return read_edges(file.path, layer);
    table = read_layer_table(file.path, layer, columns);
  }
  return {.source = std::move(table->source), .coordinates = std::move(table->numbers)};
}

SegmentInput read_valid_segments(const TableFile& file) {
  SegmentInput input = read_segments(file);
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (!rules::valid(input[i])) throw input.source.invalid_item("segment", i);
  }
  return input;
}

}  // namespace transect::cli
