#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input/columns.hpp"

namespace transect::cli {

/// The named columns of a delimited text file, row by row. A file without a header has exactly
/// those columns. Gives nothing for another kind of file, or one with its geometry in a WKT column.
/// Throws `FileError`, naming the line and the column.
[[nodiscard]] std::optional<std::vector<double>> read_text_table(const std::string& path,
                                                                 ColumnNames columns);

}  // namespace transect::cli
