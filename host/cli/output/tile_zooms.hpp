#pragma once

#include "cli/output/destination.hpp"

namespace transect::cli {

/// For vector tiles of a raster of so many cells. GDAL's own zoom levels, 0 to 5, suit only a map
/// of the world. These run from the one at which the map fits a tile, to the one at which a cell
/// is at least a pixel.
void fit_zooms(Destination& destination, const Crs& crs, const Box& bounds, double cells);

}  // namespace transect::cli
