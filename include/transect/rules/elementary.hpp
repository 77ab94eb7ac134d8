#pragma once

#include <cmath>
#include <cstdint>

#include "transect/rules/arithmetic.hpp"

// Elementary functions from operations that IEEE 754 defines to the last bit. Each reduces its
// argument as Cody and Waite do, then evaluates a polynomial that interpolates the function at the
// Chebyshev nodes of the reduced range.
namespace transect::rules {

// std::bit_cast is not available to device code.
/// By a mask, because GCC turns a chain of selections into branches that it cannot vectorise.
TRANSECT_RULE double nan_if(bool condition, double value) {
  return from_bits(bits_of(value) | (0 - static_cast<std::uint64_t>(condition)));
}

/// Adding this rounds a number under 2^51 to a whole one, which the sum's low bits then hold in
/// two's complement. AVX2 has no conversion to 64-bit integers, and this one is defined for NaN.
inline constexpr double rounder = 0x1.8p52;

/// By Horner's rule, the constant term first.
template <class... Higher>
TRANSECT_RULE double polynomial(double x, double constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return std::fma(polynomial(x, higher...), x, constant);
  }
}

/// sin(x + quarter_turns * pi/2).
TRANSECT_RULE double turned_sine(double x, std::uint64_t quarter_turns) {
  // x = k * pi/2 + r + tail, with pi/2 in three parts. The first subtraction is exact.
  const double rounded = std::fma(x, 0x1.45f306dc9c883p-1, rounder);
  const double k = rounded - rounder;
  const double head = std::fma(k, -0x1.921fb54442d18p+0, x);
  const double r = std::fma(k, -0x1.1a62633145c07p-54, head);
  const double tail = k * 0x1.f1976b7ed8fbcp-110;

  // Both hold for |r| < 0.795, which leaves room for the error of 2/pi up to |x| = 2^47.
  const double z = r * r;
  const double odd =
      polynomial(z, -0x1.5555555555554p-3, 0x1.1111111110b01p-7, -0x1.a01a019e5a41ap-13,
                 0x1.71de37617eebap-19, -0x1.ae5fd468d0086p-26, 0x1.5df7abe43054cp-33);
  const double sine = r + std::fma(r * z, odd, tail);
  const double cosine =
      polynomial(z, 1.0, -0.5, 0x1.5555555555555p-5, -0x1.6c16c16c1690ep-10, 0x1.a01a019f39f67p-16,
                 -0x1.27e4f9fd4e12cp-22, 0x1.1eeb4d95a38bfp-29, -0x1.906a308fae5c3p-37);

  const std::uint64_t quadrant = bits_of(rounded) + quarter_turns;
  const std::uint64_t takes_cosine = 0 - (quadrant & 1);
  const std::uint64_t chosen = (bits_of(cosine) & takes_cosine) | (bits_of(sine) & ~takes_cosine);
  return nan_if(std::fabs(x) > 0x1p47, from_bits(chosen ^ ((quadrant & 2) << 62)));
}

/// 2^k, given k + rounder for a k within the exponents of normal numbers.
TRANSECT_RULE double power_of_two(double rounded) {
  return from_bits((bits_of(rounded) + 1023) << 52);
}

TRANSECT_RULE double exponential(double x) {
  // Beyond 750 the result is 0 or infinite. A NaN passes through.
  const double bounded = std::fabs(x) > 750 ? std::copysign(750.0, x) : x;
  // x = k * ln 2 + r, with ln 2 in two parts and |r| < 0.347.
  const double k = std::fma(bounded, 0x1.71547652b82fep+0, rounder) - rounder;
  const double r = std::fma(k, -0x1.abc9e3b39803fp-56, std::fma(k, -0x1.62e42fefa39efp-1, bounded));
  const double value = polynomial(
      r, 1.0, 1.0, 0.5, 0x1.5555555555557p-3, 0x1.5555555555556p-5, 0x1.11111111100b6p-7,
      0x1.6c16c16c162bfp-10, 0x1.a01a01abfc8ddp-13, 0x1.a01a01a6e448ep-16, 0x1.71de01f07539bp-19,
      0x1.27e4db3f36203p-22, 0x1.af4e70dd7207dp-26, 0x1.1f7350a074034p-29);
  // 2^k itself may be out of range, so it is applied in halves.
  const double half = std::fma(k, 0.5, rounder);
  return value * power_of_two(half) * power_of_two(k - (half - rounder) + rounder);
}

TRANSECT_RULE double hypotenuse(double x, double y) {
  // Scaling by the larger argument's exponent, kept to that of a normal number either way, is exact
  // and brings its square well within range.
  constexpr std::uint64_t exponent_mask = std::uint64_t{0x7ff} << 52;
  constexpr std::uint64_t twice_bias = std::uint64_t{2 * 1023} << 52;
  const double size = lesser(std::fabs(x) + std::fabs(y) + 0x1p-1000, 0x1p1000);
  const std::uint64_t exponent = bits_of(size) & exponent_mask;
  const double a = x * from_bits(twice_bias - exponent);
  const double b = y * from_bits(twice_bias - exponent);
  return std::sqrt(std::fma(a, a, b * b)) * from_bits(exponent);
}

}  // namespace transect::rules
