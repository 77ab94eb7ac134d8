#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "transect/rules/geometry.hpp"

// Rules are branch-free where they are hot (`&` and `|` on truth values, selections in place of
// jumps), so that a loop over them vectorises and a warp does not diverge. Their local structs
// are not const, because GCC 12 leaves those in memory and then gives up on the loop.
namespace transect::rules {

template <class T>
inline constexpr T undefined = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T endless = std::numeric_limits<T>::infinity();
template <class T>
inline constexpr T largest = std::numeric_limits<T>::max();
template <class T>
inline constexpr T smallest_normal = std::numeric_limits<T>::min();
/// The largest relative error of one rounding, written u in the error bounds.
template <class T>
inline constexpr T roundoff = std::numeric_limits<T>::epsilon() / 2;

/// An integer as wide as T. Vector code is best when all its values have one width.
template <class T>
using Word = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

TRANSECT_RULE std::uint64_t bits_of(double x) { return __builtin_bit_cast(std::uint64_t, x); }
TRANSECT_RULE double from_bits(std::uint64_t bits) { return __builtin_bit_cast(double, bits); }

template <class T>
TRANSECT_RULE T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
TRANSECT_RULE T greater(T a, T b) {
  return a > b ? a : b;
}

template <class T>
TRANSECT_RULE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

/// Rounds a parameter to T. Zero stays +0 and NaN stays the one constant: processors differ in
/// which NaN a conversion gives.
template <class T, class Wide>
TRANSECT_RULE T narrowed(Wide t) {
  if constexpr (std::is_same_v<T, Wide>) {
    return t;
  } else {
    return std::isnan(t) ? undefined<T> : static_cast<T>(t) + 0;
  }
}

/// A value that is exactly head + tail, where head is its rounding.
template <class T>
struct Unrounded {
  T head;
  T tail;
};

// Knuth's two-sum and the two-product by fused multiply-add.
template <class T>
TRANSECT_RULE Unrounded<T> exact_sum(T a, T b) {
  const T sum = a + b;
  const T b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

template <class T>
TRANSECT_RULE Unrounded<T> exact_product(T a, T b) {
  const T product = a * b;
  return {product, std::fma(a, b, -product)};
}

/// An exact sum of up to `Terms` doubles, as in Shewchuk, "Adaptive Precision Floating-Point
/// Arithmetic and Fast Robust Geometric Predicates". No partial sum may overflow.
template <int Terms>
class Expansion {
 public:
  TRANSECT_RULE void add(double term) {
    if (term == 0) return;
    int kept = 0;
    for (int i = 0; i < size_; ++i) {
      Unrounded<double> sum = exact_sum(term, parts_[i]);
      if (sum.tail != 0) parts_[kept++] = sum.tail;
      term = sum.head;
    }
    if (term != 0) parts_[kept++] = term;
    size_ = kept;
  }

  TRANSECT_RULE void add_product(double a, double b) {
    Unrounded<double> product = exact_product(a, b);
    add(product.tail);
    add(product.head);
  }

  template <int Others>
  TRANSECT_RULE void add_product(const Expansion<Others>& a, double b) {
    for (const double part : a) add_product(part, b);
  }

  template <int Some, int Others>
  TRANSECT_RULE void add_product(const Expansion<Some>& a, const Expansion<Others>& b) {
    for (const double part : b) add_product(a, part);
  }

  [[nodiscard]] TRANSECT_RULE const double* begin() const { return parts_; }
  [[nodiscard]] TRANSECT_RULE const double* end() const { return parts_ + size_; }

  /// Multiplies by a power of two.
  TRANSECT_RULE void scale(double factor) {
    for (int i = 0; i < size_; ++i) parts_[i] *= factor;
  }

  /// The sum within a few ulps, and so with the right sign: the parts are non-adjacent.
  [[nodiscard]] TRANSECT_RULE double rounded() const {
    double sum = 0;
    for (int i = 0; i < size_; ++i) sum += parts_[i];
    return sum;
  }

 private:
  double parts_[Terms];  // Ascending in magnitude.
  int size_ = 0;
};

}  // namespace transect::rules
