#pragma once

#include <optional>
#include <string>

#include "cli/input/table.hpp"

namespace transect::cli {

/// Reads a delimited text file, with the CRS and the types that .prj and .csvt files beside it
/// give. Without a header, it has just the coordinates. Gives nothing for another kind of file, or
/// one with its geometry in a WKT column. Throws `FileError`, naming the line and the column.
[[nodiscard]] std::optional<Table> read_text_table(const std::string& path,
                                                   const CoordinateColumns& columns);

}  // namespace transect::cli
