#pragma once

#include "transect/rules/expanded.hpp"

// Exact comparison of parameters along a segment, which is of degree four.
namespace transect::rules {

/// An exact sum of up to 2^30 normal doubles, in fixed point (Kulisch's accumulator). An expansion
/// of as many terms as a comparison has would take 8 KiB of every GPU thread's stack.
class LongSum {
 public:
  TRANSECT_RULE void add(double term) {
    if (term == 0) return;
    const std::uint64_t bits = bits_of(term);
    const std::uint64_t significand = (bits & 0xfffffffffffff) | std::uint64_t{1} << 52;
    const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const std::uint64_t upper = significand >> (32 - exponent % 32);
    const std::uint64_t parts[] = {significand << exponent % 32 & 0xffffffff, upper & 0xffffffff,
                                   upper >> 32};
    for (int i = 0; i < 3; ++i) {
      digits_[exponent / 32 + i] += (term < 0 ? -1 : 1) * static_cast<std::int64_t>(parts[i]);
    }
  }

  TRANSECT_RULE void add_product(const Expansion<16>& a, const Expansion<16>& b, double sign) {
    for (const double a_part : a) {
      for (const double b_part : b) {
        Unrounded<double> product = exact_product(sign * a_part, b_part);
        add(product.head);
        add(product.tail);
      }
    }
  }

  [[nodiscard]] TRANSECT_RULE int sign() const {
    std::int64_t carry = 0;
    std::int64_t any = 0;
    for (const std::int64_t digit : digits_) {
      any |= (carry + digit) & 0xffffffff;
      carry = (carry + digit) >> 32;
    }
    return carry < 0 ? -1 : static_cast<int>((any | carry) != 0);
  }

 private:
  std::int64_t digits_[2048 / 32 + 2]{};  // Of 32 bits each, with room for carries.
};

/// A parameter, exactly.
struct Fraction {
  Expansion<16> numerator;
  Expansion<16> denominator;

  /// A valid coordinate.
  explicit TRANSECT_RULE Fraction(double value) {
    numerator.add(value);
    denominator.add(1);
  }

  /// Where a segment's line meets the line through a point in a direction that is not its own.
  TRANSECT_RULE Fraction(const Segment<double>& segment, const Point<double>& through,
                         const Offset<double>& direction)
      : numerator(expanded_cross({segment.start, through}, direction)),
        denominator(expanded_cross({segment.start, segment.end}, direction)) {}

  /// Within a few ulps.
  [[nodiscard]] TRANSECT_RULE double rounded() const {
    return numerator.rounded() / denominator.rounded();
  }
};

/// The sign of a - b.
TRANSECT_RARE int compare(const Fraction& a, const Fraction& b) {
  const double rough_a = a.rounded();
  const double rough_b = b.rounded();
  if (rough_a == 0 && rough_b == 0) return 0;
  if (std::fabs(rough_a - rough_b) > 256 * roundoff<double> * std::fabs(rough_a)) {
    return rough_a < rough_b ? -1 : 1;
  }
  const double sign = (a.denominator.rounded() < 0) == (b.denominator.rounded() < 0) ? 1 : -1;
  LongSum difference;
  difference.add_product(a.numerator, b.denominator, sign);
  difference.add_product(b.numerator, a.denominator, -sign);
  return difference.sign();
}

}  // namespace transect::rules
