#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/crs.hpp"
#include "cli/input/attributes.hpp"
#include "transect/rules/predicates.hpp"

namespace transect::cli {

/// What an input's items are: a table's rows or a layer's features, or else parts of its features.
enum class Items : std::uint8_t { rows, edges, points };

struct Origin {
  std::size_t feature;
  std::size_t edge;  ///< Counted through all the feature's parts and rings.
};

inline constexpr const char* invalid_coordinate =
    "has a coordinate that is NaN, infinite or out of range";

/// What an input file says about its items, besides their coordinates.
///
/// Name the type where it is initialised within other braces. If a later member then throws, GCC 12
/// destroys a bare `{...}` twice.
struct Source {
  std::string path;
  Crs crs{};
  bool in_degrees = false;  ///< A table's columns are named for longitude and latitude.
  Attributes attributes{};
  Items items = Items::rows;
  std::vector<Origin> origins{};  ///< Of each edge or point.

  /// The error for an item, such as a "segment", that has an invalid coordinate.
  [[nodiscard]] FileError invalid_item(const std::string& kind, std::size_t item) const {
    const std::string feature =
        items == Items::rows ? "" : " (feature " + std::to_string(origins[item].feature) + ')';
    return {path, kind + ' ' + std::to_string(item) + feature + ' ' + invalid_coordinate};
  }
};

/// The CRS of two inputs. Throws `FileError` if they differ.
[[nodiscard]] inline Crs joint_crs(const Source& first, const Source& second) {
  for (const auto& [table, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    if (table->in_degrees && !table->crs && other->crs && OSRIsProjected(other->crs.get()) != 0) {
      throw FileError(table->path, "has longitudes and latitudes, but " + other->path +
                                       " is projected; reproject one of them with ogr2ogr -t_srs");
    }
  }
  return joint_crs(first.path, first.crs, second.path, second.crs);
}

}  // namespace transect::cli
