#pragma once

// CUDA as a model of kernels/executor.hpp.
#include "algorithms.hpp"
#include "launch.hpp"
// This builds on the two above.
#include "kernels/gpu/device_arrays.hpp"
