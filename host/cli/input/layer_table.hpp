#pragma once

#include <string>

#include "cli/input/layer_reader.hpp"
#include "cli/input/table.hpp"

namespace transect::cli {

/// Reads a layer, such as a spreadsheet's, as a table with its coordinates in columns. Throws
/// `FileError`.
[[nodiscard]] Table read_layer_table(const std::string& path, LayerReader& layer,
                                     const CoordinateColumns& columns);

}  // namespace transect::cli
