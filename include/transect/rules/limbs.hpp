#pragma once

#include "transect/rules/predicates.hpp"

// Exact sums of cross products without a branch. Each product is cut into three limbs at fixed
// places, as in Rump, Ogita and Oishi, "Accurate Floating-Point Summation", so that those of up to
// eight products add up without rounding.
namespace transect::rules {

template <class T>
struct Limbs {
  T high;
  T middle;
  T low;

  friend TRANSECT_RULE Limbs operator+(const Limbs& a, const Limbs& b) {
    return {a.high + b.high, a.middle + b.middle, a.low + b.low};
  }
  friend TRANSECT_RULE Limbs operator-(const Limbs& a, const Limbs& b) {
    return {a.high - b.high, a.middle - b.middle, a.low - b.low};
  }

  /// If the first sum rounds, it is far larger than `low`.
  [[nodiscard]] TRANSECT_RULE Estimate<T> estimate() const { return {(high + middle) + low, 0}; }
};

/// The places of the limbs for the ends of two segments. With every product below 2B, B being a
/// power of two, the limbs are multiples of 16uB, 128u^2 B and 512u^3 B.
template <class T>
class LimbGrid {
 public:
  TRANSECT_RULE LimbGrid(const Segment<T>& p, const Segment<T>& q) {
    Point<T> x = sizes(p.start.x, p.end.x, q.start.x, q.end.x);
    Point<T> y = sizes(p.start.y, p.end.y, q.start.y, q.end.y);
    const T unit = __builtin_bit_cast(
        T, __builtin_bit_cast(Word<T>, x.y * y.y) & __builtin_bit_cast(Word<T>, +endless<T>));
    high_ = 12 * unit;
    middle_ = 96 * roundoff<T> * unit;
    // A NaN may be missed here, but not by the sums.
    fits_ = (lesser(x.x, y.x) >= 1 / moderate_limit<T>)&(greater(x.y, y.y) <= moderate_limit<T>)&(
        x.x * y.x >= 512 * roundoff<T> * unit);
  }

  /// Whether no product has a bit below the lowest limb.
  [[nodiscard]] TRANSECT_RULE bool fits() const { return fits_; }

  [[nodiscard]] TRANSECT_RULE Limbs<T> cross(const Point<T>& p, const Point<T>& q) const {
    return product(p.x, q.y) - product(p.y, q.x);
  }

 private:
  /// The least magnitude other than zero, and the greatest, as x and y.
  static TRANSECT_RULE Point<T> sizes(T a, T b, T c, T d) {
    const auto least = [](T value) { return value == 0 ? +endless<T> : std::fabs(value); };
    return {lesser(lesser(least(a), least(b)), lesser(least(c), least(d))),
            greater(greater(std::fabs(a), std::fabs(b)), greater(std::fabs(c), std::fabs(d)))};
  }

  [[nodiscard]] TRANSECT_RULE Limbs<T> product(T a, T b) const {
    Unrounded<T> exact = exact_product(a, b);
    const T high = (exact.head + high_) - high_;
    const T middle = (exact.tail + middle_) - middle_;
    return {high, (exact.head - high) + middle, exact.tail - middle};
  }

  // Adding one of these rounds to a multiple of that limb's unit.
  T high_;
  T middle_;
  bool fits_;
};

}  // namespace transect::rules
