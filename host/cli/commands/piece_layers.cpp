#include "cli/commands/piece_layers.hpp"

#include "cli/batch_geometry.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {

void write_each_piece(const char* name, const ShapeInput& input, const Pieces& pieces,
                      Destination& destination) {
  DerivedLayer layer(name, input, {}, {pieces.size(), false, pieces.coords}, destination);
  for (std::size_t i = 0; i < pieces.size(); ++i)
    layer.write(pieces.source[i], geometry_at(pieces, i));
  layer.finish();
}

void write_each_feature(const char* name, const ShapeInput& input, const Pieces& pieces,
                        Destination& destination) {
  const bool multi = input.has_multi() || has_repeats(pieces.source);
  DerivedLayer layer(name, input, {}, {input.size(), multi, pieces.coords, GeometryKind::polygon},
                     destination);
  for (std::size_t i = 0, end = 0; i < input.size(); ++i) {
    const std::size_t first = end;
    while (end < pieces.size() && pieces.source[end] == static_cast<std::int64_t>(i)) ++end;
    Geometry shape = geometry_between(pieces, first, end);
    shape.multi = shape.multi || input.forms[i].multi;
    layer.write(i, shape);
  }
  layer.finish();
}

void note_vanished(const ShapeInput& input, const Pieces& pieces) {
  std::size_t vanished = 0;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const bool has_piece = std::ranges::binary_search(pieces.source, static_cast<std::int64_t>(i));
    if (!has_piece && input.feature(i).parts() != 0) ++vanished;
  }
  if (vanished != 0) {
    add_notice(input.source.path + ": features that leave no area: " + std::to_string(vanished));
  }
}

}  // namespace transect::cli
