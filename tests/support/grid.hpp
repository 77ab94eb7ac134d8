#pragma once

#include <limits>

#include "bench/grid.hpp"

namespace transect::test {

using bench::Grid;
using bench::make_grid;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace transect::test
