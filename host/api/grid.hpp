#pragma once

#include "backend/lattice.hpp"
#include "transect/context.hpp"

namespace transect::detail {

/// The lattice for rasters of this one's size and place. Throws `InvalidInput`, with the place, for
/// a grid that lies over itself anywhere.
template <Memory Where>
[[nodiscard]] Lattice checked_lattice(const Context& context, const BasicRaster<Where>& raster);

}  // namespace transect::detail
