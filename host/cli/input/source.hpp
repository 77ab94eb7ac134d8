#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/gdal/crs.hpp"
#include "cli/input/attributes.hpp"

namespace transect::cli {

struct EdgeOrigin {
  std::size_t feature;
  std::size_t edge;  ///< Counted through all the feature's parts and rings.
};

/// What an input file says about its items, besides their coordinates.
struct Source {
  std::string path;
  Crs crs{};
  Attributes attributes{};
  /// Whether the items are a layer's edges, each with its origin. Otherwise item i is feature i.
  bool by_edge = false;
  std::vector<EdgeOrigin> origins{};
};

}  // namespace transect::cli
