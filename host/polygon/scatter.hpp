#pragma once

#include <bit>
#include <cstdint>

namespace transect::polygon {

/// Mixes the bits, by an odd multiplier, 2^64 over the golden ratio, and a fold.
inline std::uint64_t scattered(std::uint64_t bits) {
  bits *= 0x9e3779b97f4a7c15;
  return bits ^ (bits >> 29);
}

/// A level that looks random but depends only on the number: each is 4 times rarer than the last.
inline int scattered_level(std::uint64_t number, int highest) {
  const std::uint64_t bits = scattered(scattered(number + 1));
  return std::countl_zero(bits | std::uint64_t{1} << (63 - 2 * highest)) / 2;
}

}  // namespace transect::polygon
