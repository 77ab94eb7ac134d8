#pragma once

#include "bake/slivers.hpp"

namespace transect::sprite {

/// In square pixels.
struct AreaChange {
  double lost = 0;
  double added = 0;
};

/// Makes each piece load in an engine with that slop: by trimming off corners that hardly count, or
/// else by thickening it, away from a neighbour if that can be. A thickened piece may overlap
/// others.
[[nodiscard]] AreaChange reshape_to_load(std::vector<Piece>& pieces, const PieceLimits& limits);

}  // namespace transect::sprite
