#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input/columns.hpp"

namespace transect::cli {

/// Whether the name is that of a delimited text file.
[[nodiscard]] bool is_text_table(const std::string& path);

/// Throws `FileError` if the file has a zero byte, at which GDAL would join two rows into one.
void require_text(const std::string& path);

/// The named columns of a delimited text file, row by row. A file without a header has exactly
/// those columns. Gives nothing if the file is a layer instead, with its geometry in a WKT column.
/// Throws `FileError`, naming the line and the column.
[[nodiscard]] std::optional<std::vector<double>> read_text_table(const std::string& path,
                                                                 ColumnNames columns);

}  // namespace transect::cli
