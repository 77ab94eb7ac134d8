#pragma once

#include "backend/lattice.hpp"
#include "transect/stream.hpp"

namespace transect::detail {

/// The lattice of a raster, or of a stack of so many. Throws `InvalidInput`, with the place, for a
/// grid that lies over itself. Models leave any numbers as the positions of land, so before it
/// refuses a curvilinear grid, it reads the samples and tries again without the voids' positions.
template <Memory Where>
[[nodiscard]] Lattice checked_lattice(const Context& context, const BasicRaster<Where>& raster,
                                      std::int64_t count = 1);
[[nodiscard]] Lattice checked_lattice(const Context& context, const RasterSource& source,
                                      const StreamOptions& options = {});

}  // namespace transect::detail
