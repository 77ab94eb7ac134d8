#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

// What steps use of CUDA's built-ins, for host threads.

#define TRANSECT_STEP
#define TRANSECT_UNROLL

namespace transect {

inline void atomic_min(std::uint64_t* least, std::uint64_t value) {
  const std::atomic_ref<std::uint64_t> shared(*least);
  std::uint64_t seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

inline std::uint64_t atomic_or(std::uint64_t* word, std::uint64_t bits) {
  return std::atomic_ref(*word).fetch_or(bits, std::memory_order_relaxed);
}

inline int count_bits(std::uint64_t word) { return std::popcount(word); }
inline int lowest_bit(std::uint64_t word) { return std::countr_zero(word); }
inline int highest_bit(std::uint64_t word) { return 63 - std::countl_zero(word); }

}  // namespace transect
