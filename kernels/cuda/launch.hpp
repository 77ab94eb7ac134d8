#pragma once

#include <algorithm>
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

/// Three blocks on a multiprocessor leave 80 registers for each thread.
template <class Step>
__global__ void __launch_bounds__(block_threads, 3) run_lean_step(std::size_t size, Step step) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < size) step(i);
}

template <class Step>
void launch_step(Stream& stream, void (*kernel)(std::size_t, Step), std::size_t size,
                 const Step& step) {
  if (size == 0) return;
  const std::size_t blocks = (size + block_threads - 1) / block_threads;
  if (blocks > 0x7fffffff) check(cudaErrorInvalidConfiguration);
  cudaLaunchConfig_t launch{};
  launch.gridDim = dim3(static_cast<unsigned>(blocks));
  launch.blockDim = dim3(block_threads);
  launch.stream = stream.handle();
  const OnDevice scope(stream.device());
  check(cudaLaunchKernelEx(&launch, kernel, size, step));
}

/// Queues `step(i)` for each i in [0, size), in no particular order.
template <class Step>
void for_each(Stream& stream, std::size_t size, const Step& step) {
  launch_step(stream, run_step<Step>, size, step);
}

/// The same for a rare step that would take so many registers that few warps could run.
template <class Step>
void for_each_lean(Stream& stream, std::size_t size, const Step& step) {
  launch_step(stream, run_lean_step<Step>, size, step);
}

__device__ inline void atomic_min(std::uint64_t* least, std::uint64_t value) {
  // Threads that cannot lower it do not queue at one address. A stale value is only too high.
  if (value >= *static_cast<volatile std::uint64_t*>(least)) return;
  atomicMin(reinterpret_cast<unsigned long long*>(least), value);
}

__device__ inline std::uint64_t atomic_or(std::uint64_t* word, std::uint64_t bits) {
  return atomicOr(reinterpret_cast<unsigned long long*>(word), bits);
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

/// How many items to take at a time, where a job can be done in passes: enough to fill a card, and
/// within any budget at the 64 bytes or so that each needs.
inline std::size_t items_per_pass(const Stream& stream) {
  return std::clamp<std::size_t>(stream.budget()->limit / 256, 64, std::size_t{1} << 24);
}

}  // namespace transect::TRANSECT_KERNELS
