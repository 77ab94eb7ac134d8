#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "stream.hpp"

// kernels/cuda/launch.hpp, for host threads.

#define TRANSECT_STEP
#define TRANSECT_UNROLL

namespace transect::twin {

template <class Step>
void for_each(Stream& stream, std::size_t size, const Step& step) {
  static_assert(std::is_trivially_copyable_v<Step>, "a step is copied to the device as bytes");
  stream.run_shuffled(size, std::cref(step));
}

inline void atomic_min(std::uint64_t* least, std::uint64_t value) {
  const std::atomic_ref<std::uint64_t> shared(*least);
  std::uint64_t seen = shared.load();
  while (value < seen && !shared.compare_exchange_weak(seen, value)) {
  }
}

inline int count_bits(std::uint64_t word) { return std::popcount(word); }

}  // namespace transect::twin
