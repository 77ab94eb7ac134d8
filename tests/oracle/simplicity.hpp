#pragma once

#include "transect/isolines.hpp"

namespace transect::oracle {

/// Whether the lines are simple, never meet one another and have no zero-length edge, by GEOS.
bool simple_and_disjoint(const Lines& lines);

}  // namespace transect::oracle
