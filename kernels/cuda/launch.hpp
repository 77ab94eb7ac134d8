#pragma once

#include <cstddef>
#include <cstdint>

#include "stream.hpp"

// The launch layer: all that a step knows of CUDA. tests/twin has the same on host threads.

/// Marks a lambda that `for_each` runs.
#define TRANSECT_STEP __device__
#define TRANSECT_UNROLL _Pragma("unroll")

namespace transect::TRANSECT_KERNELS {

inline constexpr unsigned block_threads = 256;

template <class Step>
__global__ void __launch_bounds__(block_threads) run_step(std::size_t size, Step step) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < size) step(i);
}

/// Queues `step(i)` for each i in [0, size), in no particular order.
template <class Step>
void for_each(Stream& stream, std::size_t size, const Step& step) {
  if (size == 0) return;
  const std::size_t blocks = (size + block_threads - 1) / block_threads;
  if (blocks > 0x7fffffff) check(cudaErrorInvalidConfiguration);
  cudaLaunchConfig_t launch{};
  launch.gridDim = dim3(static_cast<unsigned>(blocks));
  launch.blockDim = dim3(block_threads);
  launch.stream = stream.handle();
  const OnDevice scope(stream.device());
  check(cudaLaunchKernelEx(&launch, run_step<Step>, size, step));
}

__device__ inline void atomic_min(std::uint64_t* least, std::uint64_t value) {
  atomicMin(reinterpret_cast<unsigned long long*>(least), value);
}

__device__ inline int count_bits(std::uint64_t word) { return __popcll(word); }

}  // namespace transect::TRANSECT_KERNELS
