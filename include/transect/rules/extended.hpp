#pragma once

#include "transect/rules/predicates.hpp"

// Cross products with their exact signs and no branch, for ends of two segments whose coordinates
// do not differ vastly in size.
namespace transect::rules {

/// The sizes of the ends' coordinates on one axis. A NaN may be missed here, but not by the
/// products.
template <class T>
struct Magnitudes {
  T least;  ///< Other than zero.
  T most;

  TRANSECT_RULE Magnitudes(T a, T b, T c, T d)
      : least(
            lesser(lesser(unless_zero(a), unless_zero(b)), lesser(unless_zero(c), unless_zero(d)))),
        most(greater(greater(std::fabs(a), std::fabs(b)), greater(std::fabs(c), std::fabs(d)))) {}

  [[nodiscard]] TRANSECT_RULE bool in_exact_range() const {
    return (least >= 1 / exact_range_limit<T>)&(most <= exact_range_limit<T>);
  }

 private:
  static TRANSECT_RULE T unless_zero(T value) {
    return value == 0 ? +endless<T> : std::fabs(value);
  }
};

/// Whether float64 holds each difference: they are multiples of 2^-24 least, and under 2 most.
TRANSECT_RULE bool subtract_exactly_when_widened(const Magnitudes<float>& axis) {
  return axis.in_exact_range() & (axis.most <= 0x1p28F * axis.least);
}

/// (q - p) x (s - r) for float32 points that subtract exactly when widened.
TRANSECT_RULE Estimate<float> widened_cross(const Point<double>& p, const Point<double>& q,
                                            const Point<double>& r, const Point<double>& s) {
  return {static_cast<float>(determinant<double>({q.x - p.x, q.y - p.y}, {s.x - r.x, s.y - r.y})),
          0};
}

/// Float64 has no wider type. Each product is cut into three limbs at fixed places, as in Rump,
/// Ogita and Oishi, "Accurate Floating-Point Summation", so that up to eight add up exactly.
struct Limbs {
  double high;
  double middle;
  double low;

  friend TRANSECT_RULE Limbs operator+(const Limbs& a, const Limbs& b) {
    return {a.high + b.high, a.middle + b.middle, a.low + b.low};
  }
  friend TRANSECT_RULE Limbs operator-(const Limbs& a, const Limbs& b) {
    return {a.high - b.high, a.middle - b.middle, a.low - b.low};
  }

  /// If the first sum rounds, it is far larger than `low`.
  [[nodiscard]] TRANSECT_RULE Estimate<double> estimate() const {
    return {(high + middle) + low, 0};
  }
};

/// The places of the limbs. With every product below 2B, B being a power of two, the limbs are
/// multiples of 16uB, 128u^2 B and 512u^3 B.
class LimbGrid {
 public:
  TRANSECT_RULE LimbGrid(const Magnitudes<double>& x, const Magnitudes<double>& y) {
    const double unit = from_bits(bits_of(x.most * y.most) & bits_of(+endless<double>));
    high_ = 12 * unit;
    middle_ = 96 * roundoff<double> * unit;
    fits_ = x.in_exact_range() & y.in_exact_range() &
            (x.least * y.least >= 512 * roundoff<double> * unit);
  }

  /// Whether no product has a bit below the lowest limb.
  [[nodiscard]] TRANSECT_RULE bool fits() const { return fits_; }

  [[nodiscard]] TRANSECT_RULE Limbs cross(const Point<double>& p, const Point<double>& q) const {
    return product(p.x, q.y) - product(p.y, q.x);
  }

 private:
  [[nodiscard]] TRANSECT_RULE Limbs product(double a, double b) const {
    Unrounded<double> exact = exact_product(a, b);
    const double high = (exact.head + high_) - high_;
    const double middle = (exact.tail + middle_) - middle_;
    return {high, (exact.head - high) + middle, exact.tail - middle};
  }

  // Adding one of these rounds to a multiple of that limb's unit.
  double high_;
  double middle_;
  bool fits_;
};

}  // namespace transect::rules
