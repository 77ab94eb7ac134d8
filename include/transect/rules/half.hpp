#pragma once

#include <cstdint>

#include "transect/rules/geometry.hpp"

namespace transect {

/// An IEEE 754 binary16 number, laid out as NumPy's float16 and CUDA's `__half`.
struct Half {
  std::uint16_t bits;

  /// Exact, except that infinities become NaN: both are voids.
  TRANSECT_RULE operator float() const {
    const std::int32_t size = bits & 0x7fff;
    // Float32 has 13 more bits of fraction, and an exponent bias that is 112 higher.
    const std::int32_t widened = size >= 0x7c00 ? 0x7fc00000 : (size << 13) + (112 << 23);
    const float value =
        size < 0x400 ? static_cast<float>(size) * 0x1p-24F : __builtin_bit_cast(float, widened);
    return bits >= 0x8000 ? -value : value;
  }
};

}  // namespace transect
