#pragma once

#include <bit>
#include <cstdint>

namespace transect::polygon {

/// A level that looks random but depends only on the number: each is 4 times rarer than the last.
inline int scattered_level(std::uint64_t number, int highest) {
  // Odd multipliers and folds: 2^64 over the golden ratio, twice.
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  std::uint64_t bits = (number + 1) * golden;
  bits = (bits ^ (bits >> 29)) * golden;
  return std::countl_zero(bits | std::uint64_t{1} << (63 - 2 * highest)) / 2;
}

}  // namespace transect::polygon
