#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"

// GDAL's readers of text formats take a bad coordinate as 0, or drop its ring, part or geometry,
// and often say nothing. So the text is checked as well.
namespace transect::cli {

struct TextFault {
  std::size_t offset;
  std::string cause;
};

[[nodiscard]] TextFault bad_coordinate(std::string_view text, std::string_view word);
/// The error for a fault in `text`, which starts at that line and column of the file.
[[nodiscard]] FileError located(const std::string& name, std::string_view text,
                                const TextFault& fault, std::size_t line = 1,
                                std::size_t column = 1);

/// For GeoJSON, a sequence of it, Esri's JSON and TopoJSON.
[[nodiscard]] std::optional<TextFault> json_fault(std::string_view text);
[[nodiscard]] std::optional<TextFault> wkt_fault(std::string_view text);
/// Commas join the numbers of a tuple, which has at least `least`, and blanks separate tuples.
[[nodiscard]] std::optional<TextFault> tuple_fault(std::string_view text, int least);

/// For KML and GML. Throws `FileError`.
void check_xml(const std::string& name, const std::string& path);

/// Checks the files of a dataset that are in one of those formats, also within a KMZ file or behind
/// a VRT. Throws `FileError` with the line and column. `name` is what messages call the dataset.
void check_coordinates(const std::string& name, const Dataset& dataset);

}  // namespace transect::cli
