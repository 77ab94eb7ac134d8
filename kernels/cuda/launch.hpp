#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "stream.hpp"

// Launches and built-ins. tests/twin has the same on host threads.

/// Marks a lambda that `for_each` runs.
#define TRANSECT_STEP __device__
#define TRANSECT_UNROLL _Pragma("unroll")

namespace transect::TRANSECT_EXECUTOR {

inline constexpr unsigned block_threads = 256;

/// A multiprocessor has 64K registers, and on some cards room for only 1,024 threads.
TRANSECT_HOST_DEVICE constexpr int blocks_to_fit(int registers) {
  const int blocks = 65536 / static_cast<int>(block_threads) / registers;
#if __CUDA_ARCH__ == 750
  return blocks < 4 ? blocks : 4;
#else
  return blocks;
#endif
}

template <int Registers, class Step>
__global__ void __launch_bounds__(block_threads, Registers < 255 ? blocks_to_fit(Registers) : 0)
    run_step(std::size_t size, Step step) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < size) step(i);
}

/// Queues `step(i)` for each i in [0, size), in no particular order. A step whose rare paths would
/// take so many registers that few warps could run may name the most that it is to have.
template <int Registers = 255, class Step>
void for_each(Executor& executor, std::size_t size, const Step& step) {
  if (size == 0) return;
  const std::size_t blocks = (size + block_threads - 1) / block_threads;
  if (blocks > 0x7fffffff) check(cudaErrorInvalidConfiguration);
  cudaLaunchConfig_t launch{};
  launch.gridDim = dim3(static_cast<unsigned>(blocks));
  launch.blockDim = dim3(block_threads);
  launch.stream = executor.handle();
  const OnDevice scope(executor.device());
  check(cudaLaunchKernelEx(&launch, run_step<Registers, Step>, size, step));
  executor.account()->count(&GpuCounts::launches);
}

__device__ inline void atomic_min(std::uint64_t* least, std::uint64_t value) {
  // Threads that cannot lower it do not queue at one address. A stale value is only too high.
  if (value >= *static_cast<volatile std::uint64_t*>(least)) return;
  atomicMin(reinterpret_cast<unsigned long long*>(least), value);
}

__device__ inline std::uint64_t atomic_or(std::uint64_t* word, std::uint64_t bits) {
  return atomicOr(reinterpret_cast<unsigned long long*>(word), bits);
}

/// Returns the sum before it.
__device__ inline std::uint32_t atomic_add(std::uint32_t* sum, std::uint32_t value) {
  return atomicAdd(sum, value);
}

/// The compiler would not know that the address suits one store of 16 bytes.
__device__ inline void store_point(Point<double>* to, const Point<double>& point) {
  *reinterpret_cast<double2*>(to) = {point.x, point.y};
}

/// Other warps fill the wait.
template <class Object>
__device__ void prefetch(const Object& /*object*/) {}

__device__ inline int count_bits(std::uint64_t word) { return __popcll(word); }
__device__ inline int lowest_bit(std::uint64_t word) {
  return __ffsll(static_cast<long long>(word)) - 1;
}
__device__ inline int highest_bit(std::uint64_t word) {
  return 63 - __clzll(static_cast<long long>(word));
}

}  // namespace transect::TRANSECT_EXECUTOR
