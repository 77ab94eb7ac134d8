#pragma once

#include <cstdint>
#include <type_traits>

#include "cpu/steps/intrinsics.hpp"
#include "stream.hpp"

// kernels/cuda/launch.hpp, for host threads.

namespace transect::twin {

template <int Registers = 255, class Step>
void for_each(Executor& executor, std::size_t size, const Step& step) {
  static_assert(std::is_trivially_copyable_v<Step>, "a step is copied to the device as bytes");
  if (size == 0) return;
  executor.queue(
      [size, step, seed = executor.next_seed()] { run_shuffled(size, seed, std::cref(step)); });
  executor.account()->count(&GpuCounts::launches);
}

}  // namespace transect::twin
