#pragma once

#include "transect/rules/arithmetic.hpp"

namespace transect::rules {

/// An exact sum of up to 2^28 products of any finite doubles, as one fixed-point number (Kulisch's
/// accumulator). Unlike an `Expansion` it cannot underflow, and takes 1 KiB for any number of
/// terms.
class ProductSum {
 public:
  TRANSECT_RULE void add(double a, double b) {
    if (a == 0 || b == 0) return;
    const Factor p(a);
    const Factor q(b);
    const std::int64_t sign = (a < 0) != (b < 0) ? -1 : 1;
    const int place = p.place + q.place;
    add_at(place, p.low * q.low, sign);
    add_at(place + half_bits, p.low * q.high + p.high * q.low, sign);
    add_at(place + 2 * half_bits, p.high * q.high, sign);
  }

  template <int Some, int Others>
  TRANSECT_RULE void add(const Expansion<Some>& a, const Expansion<Others>& b) {
    for (const double one : a) {
      for (const double other : b) add(one, other);
    }
  }

  [[nodiscard]] TRANSECT_RULE bool is_positive() const {
    std::int64_t carry = 0;
    bool has_digit = false;
    for (int i = first_; i < last_; ++i) {
      carry += digits_[i];
      has_digit |= (carry & digit_mask) != 0;
      carry >>= digit_bits;
    }
    return carry > 0 || (carry == 0 && has_digit);
  }

 private:
  static constexpr int half_bits = 27;
  static constexpr int digit_bits = 32;
  static constexpr std::int64_t digit_mask = (std::int64_t{1} << digit_bits) - 1;
  static constexpr int size = (2 * 2046 + 2 * half_bits) / digit_bits + 3;

  /// The halves of a significand, and its biased exponent.
  struct Factor {
    std::uint64_t low;
    std::uint64_t high;
    int place;

    TRANSECT_RULE explicit Factor(double value) {
      const std::uint64_t bits = bits_of(std::fabs(value));
      place = greater(static_cast<int>(bits >> 52), 1);
      const std::uint64_t significand = bits - (static_cast<std::uint64_t>(place - 1) << 52);
      low = significand & ((1 << half_bits) - 1);
      high = significand >> half_bits;
    }
  };

  TRANSECT_RULE void add_at(int place, std::uint64_t value, std::int64_t sign) {
    const int digit = place / digit_bits;
    const int shift = place % digit_bits;
    const auto upper = static_cast<std::int64_t>(value >> (digit_bits - shift));
    digits_[digit] += sign * static_cast<std::int64_t>(value << shift & digit_mask);
    digits_[digit + 1] += sign * (upper & digit_mask);
    digits_[digit + 2] += sign * (upper >> digit_bits);
    first_ = lesser(first_, digit);
    last_ = greater(last_, digit + 3);
  }

  std::int64_t digits_[size]{};  // Carries wait until the end.
  int first_ = size;
  int last_ = 0;
};

}  // namespace transect::rules
