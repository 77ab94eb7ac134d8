#pragma once

#include <cstddef>

namespace transect::cpu {

/// Starts to load an object into the cache.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + offset);
  }
}

}  // namespace transect::cpu
