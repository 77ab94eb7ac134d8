#include "cli/input/ring_input.hpp"

#include "cli/input/layer_reader.hpp"

namespace transect::cli {
namespace {

/// Why the parts are not a single ring; null if they are.
const char* fault_of(std::span<const LayerReader::Part> parts) {
  if (parts.empty()) return "is empty";
  if (parts[0].kind != GeometryKind::polygon) return "is a point or a line";
  if (parts.size() == 1) return nullptr;
  return parts[1].is_hole ? "has a hole, so it is not convex"
                          : "has several parts, so it is not convex";
}

}  // namespace

RingInput read_single_rings(const std::string& path) {
  LayerReader layer(path);
  layer.require_geometry();
  RingInput input{.source = Source{.path = path, .crs = layer.crs()}};
  while (layer.next()) {
    if (const char* fault = fault_of(layer.parts())) {
      throw FileError(path, "polygon " + std::to_string(layer.number()) + ' ' + fault);
    }
    const auto& ring = layer.parts()[0].coords;
    input.coords.insert(input.coords.end(), ring.begin(), ring.end());
    input.offsets.push_back(std::ssize(input.coords));
  }
  layer.note_flattening();
  input.source.attributes = layer.take_attributes();
  return input;
}

}  // namespace transect::cli
