#pragma once

#include <vector>

#include "transect/measure.hpp"

namespace transect::oracle {

/// By brute force, for a ring with whole coordinates from 0 to 3. `crossing` is not set.
Classes classes_of_lattice_ring(std::vector<Point<double>> ring);

}  // namespace transect::oracle
