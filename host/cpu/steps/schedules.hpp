#pragma once

// The CPU takes many queries through a tree by interleaving them. See kernels/executor.hpp.
#include "candidates.hpp"
#include "wavefront.hpp"
