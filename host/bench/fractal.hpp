#pragma once

#include "bench/grid.hpp"

namespace transect::bench {

/// A square of random phases and amplitude k^-1.8, with mean 0 and standard deviation 1.
/// `side` is a power of two.
Grid<float> fractal(int side);

}  // namespace transect::bench
