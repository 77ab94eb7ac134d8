#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "transect/rules/geometry.hpp"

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

inline std::uint32_t atomic_add(std::uint32_t* sum, std::uint32_t value) {
  return std::atomic_ref(*sum).fetch_add(value, std::memory_order_relaxed);
}

inline void store_point(Point<double>* to, const Point<double>& point) { *to = point; }

/// Starts to load an object into the cache.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + offset);
  }
}

inline int count_bits(std::uint64_t word) { return std::popcount(word); }
inline int lowest_bit(std::uint64_t word) { return std::countr_zero(word); }
inline int highest_bit(std::uint64_t word) { return 63 - std::countl_zero(word); }

}  // namespace transect
