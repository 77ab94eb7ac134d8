#pragma once

#include "polygon/rings.hpp"

namespace transect::polygon {

/// The points' numbers, in the order of a Hilbert curve over their bounding box.
Array<Index> hilbert_order(Path points);

}  // namespace transect::polygon
