#pragma once

#include "cli/input/layer_reader.hpp"
#include "cli/input/layer_table.hpp"
#include "cli/input/text_table.hpp"

namespace transect::cli {

/// Gives `from_table(table)` for a file with so many columns of coordinates, and
/// `from_layer(reader)` for one with geometry.
template <class FromTable, class FromLayer>
auto read_table_or_layer(const TableFile& file, std::size_t count, const FromTable& from_table,
                         const FromLayer& from_layer) {
  const CoordinateColumns columns(file, count);
  if (auto table = read_text_table(file.path, columns)) return from_table(std::move(*table));
  LayerReader layer(file.path);
  if (layer.has_geometry() && !columns.are_named()) return from_layer(layer);
  return from_table(read_layer_table(file.path, layer, columns));
}

}  // namespace transect::cli
