#pragma once

#include "polygon/rings.hpp"
#include "transect/rules/crossing_point.hpp"

namespace transect::polygon {

/// What `rules::crossing_point` gives. Nearly always twice the precision of float64 is enough to
/// know it, at a tenth of the cost.
rules::CrossingPoint crossing_of(const Segment<double>& ab, const Segment<double>& cd);

}  // namespace transect::polygon
