#pragma once

#include "backend/location_arrays.hpp"
#include "polygon/rings.hpp"
#include "runtime/workers.hpp"
#include "transect/rules/chain.hpp"

namespace transect::polygon {

/// Each of the chains is a whole closed ring, or has no edge. They are in the order of their
/// shapes.
[[nodiscard]] detail::LocationArrays<Memory::host> build_location_tree(
    const Workers& workers, Path vertices, std::span<const rules::Chain> rings, bool even_odd);

}  // namespace transect::polygon
