#pragma once

#include <cstddef>
#include <cstring>

#include "transect/isolines.hpp"

namespace transect::test {

template <class First, class Second>
bool same_bytes(const First& a, const Second& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(a[0])) == 0);
}

inline bool same_bytes(const Lines& a, const Lines& b) {
  return same_bytes(a.coords, b.coords) && same_bytes(a.offsets, b.offsets) &&
         same_bytes(a.level, b.level);
}

}  // namespace transect::test
