#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "transect/rules/geometry.hpp"

// Sorted arrays, for steps in any executor.
namespace transect {

/// The one thing that steps sort. Keys that are equal are identical, so any sort will do.
struct alignas(16) SortKey {
  std::uint64_t major;
  std::uint64_t minor;

  friend TRANSECT_RULE bool operator<(const SortKey& a, const SortKey& b) {
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
  }
};

/// The bits that a radix sort has to look at: the lowest of `major`, whose others are 0, and the
/// highest of `minor`. Keys that agree in those come in the order of the rest.
struct SortBits {
  int major;
  int minor = 0;

  /// Puts a number of `minor` bits, at least one, where it belongs; and takes it back.
  [[nodiscard]] TRANSECT_RULE std::uint64_t raised(std::uint64_t number) const {
    return number << (64 - minor);
  }
  [[nodiscard]] TRANSECT_RULE std::uint64_t lowered(std::uint64_t bits) const {
    return bits >> (64 - minor);
  }
};

/// How many bits hold any number up to this one. At least one.
inline int bits_for(std::uint64_t greatest) {
  return static_cast<int>(std::bit_width(greatest | 1));
}

/// The first i in [first, last) for which `is_before(i)` is false, or `last`.
template <class IsBefore>
TRANSECT_RULE std::size_t first_not(std::size_t first, std::size_t last,
                                    const IsBefore& is_before) {
  if (first >= last) return first;
  // The number of steps depends on the size alone, so there is no jump to mispredict or diverge on.
  for (std::size_t count = last - first; count > 1; count -= count / 2) {
    first += is_before(first + count / 2 - 1) ? count / 2 : 0;
  }
  return first + (is_before(first) ? 1 : 0);
}

/// The same over [0, size), in time that grows with the answer's distance from `near`.
template <class IsBefore>
TRANSECT_RULE std::size_t first_not_near(std::size_t near, std::size_t size,
                                         const IsBefore& is_before) {
  std::size_t reach = 2;
  if (is_before(near)) {
    for (; reach < size - near && is_before(near + reach); reach *= 8) near += reach;
    return first_not(near + 1, reach < size - near ? near + reach : size, is_before);
  }
  for (; reach <= near && !is_before(near - reach); reach *= 8) near -= reach;
  return first_not(reach <= near ? near - reach + 1 : 0, near, is_before);
}

template <class Offset>
TRANSECT_RULE std::size_t owner_of(const Offset* starts, std::size_t owners, std::size_t item) {
  return first_not(0, owners,
                   [&](std::size_t o) { return static_cast<std::size_t>(starts[o + 1]) <= item; });
}

}  // namespace transect
