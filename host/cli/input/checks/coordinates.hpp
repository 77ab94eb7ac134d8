#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "cli/gdal/dataset.hpp"

// GDAL's readers of text formats take a bad coordinate as 0, or drop its ring, part or geometry,
// and often say nothing. So the text is checked as well.
namespace transect::cli {

struct TextFault {
  std::size_t offset;
  std::string cause;
};

[[nodiscard]] TextFault bad_coordinate(std::string_view text, std::string_view word);

/// For GeoJSON, a sequence of it, Esri's JSON and TopoJSON.
[[nodiscard]] std::optional<TextFault> json_fault(std::string_view text);
/// For KML and GML.
[[nodiscard]] std::optional<TextFault> xml_fault(std::string_view text);
[[nodiscard]] std::optional<TextFault> wkt_fault(std::string_view text);

/// Checks the files of a dataset that are in one of those formats, also within a KMZ file or behind
/// a VRT. Throws `FileError` with the line and column. `name` is what messages call the dataset.
void check_coordinates(const std::string& name, const Dataset& dataset);

}  // namespace transect::cli
