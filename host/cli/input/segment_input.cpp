#include "cli/input/segment_input.hpp"

#include "cli/input/point_input.hpp"
#include "cli/input/table_or_layer.hpp"

namespace transect::cli {
namespace {

SegmentInput read_edges(const std::string& path, LayerReader& layer) {
  SegmentInput input{.source = Source{.path = path, .crs = layer.crs(), .items = Items::edges}};
  while (layer.next()) {
    std::size_t edge = 0;
    for (const LayerReader::Part& part : layer.parts()) {
      if (part.coords.size() == 1) {
        const std::string fault = "has a point, where lines or polygons are needed";
        if (input.size() == 0) throw WrongItems(layer.error(fault));
        throw layer.error(fault);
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
  const auto from_table = [](Table table) {
    return SegmentInput{.source = std::move(table.source), .coordinates = std::move(table.numbers)};
  };
  return read_table_or_layer(file, 4, from_table,
                             [&](LayerReader& layer) { return read_edges(file.path, layer); });
}

SegmentInput read_valid_segments(const TableFile& file) {
  SegmentInput input = read_segments(file);
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (!rules::valid(input[i])) throw input.source.invalid_item("segment", i);
  }
  return input;
}

SegmentInput read_segments_or_points(const TableFile& file) {
  try {
    return read_valid_segments(file);
  } catch (const WrongItems&) {
    if (!file.columns.empty()) throw;
  }
  PointInput points;
  try {
    points = read_points(file);
  } catch (const WrongItems&) {
    throw FileError(file.path, "needs geometry, or a header with x0,y0,x1,y1 or with x,y");
  }
  SegmentInput input{.source = std::move(points.source), .are_points = true};
  input.coordinates.reserve(4 * points.points.size());
  for (const auto [x, y] : points.points)
    input.coordinates.insert(input.coordinates.end(), {x, y, x, y});
  return input;
}

}  // namespace transect::cli
