#pragma once

#include "backend/lattice.hpp"
#include "transect/context.hpp"

namespace transect::detail {

/// Throws `InvalidInput`, with the place, if two cells of a curvilinear lattice overlap.
void check_outline(const Context& context, const Lattice& lattice);

}  // namespace transect::detail
