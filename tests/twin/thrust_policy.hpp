#pragma once

#include <thrust/execution_policy.h>

#include "stream.hpp"

namespace transect::twin {

/// In this build, Thrust's device system is oneTBB.
template <class Algorithm>
auto with_thrust(Stream& stream, const Algorithm& algorithm) {
  stream.synchronize();
  return algorithm(thrust::device);
}

}  // namespace transect::twin
