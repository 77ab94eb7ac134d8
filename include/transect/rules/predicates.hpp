#pragma once

#include "transect/rules/arithmetic.hpp"

// Cross products of coordinate differences, at five levels of effort:
//   coarse       for a GPU: signs of float64 input from float32 products, which on consumer cards
//                are 32 to 64 times as fast.
//   quick        plain arithmetic and an error bound; decides points in general position.
//   compensated  carries each rounding error along; also decides shared ends, lattices, walls
//                along an axis and nearly all near misses. Still branch-free.
//   extended     in float64 or in limbs (extended.hpp); also decides points on one slanted line,
//                unless their coordinates differ vastly in size. Branch-free too.
//   exact        expansions in float64; decides everything.
namespace transect::rules {

template <class T>
inline constexpr T exact_range_limit = static_cast<T>(sizeof(T) == 4 ? 0x1p40 : 0x1p200);

/// Whether the compensated level can take a coordinate: no product of two differences overflows,
/// or has a bit below the smallest normal number. For float64 this is the range of valid input.
template <class T>
TRANSECT_RULE bool in_exact_range(T coordinate) {
  // Magnitudes are ordered as their bits are, and a GPU compares integers far faster than float64.
  const auto size = [](T value) { return __builtin_bit_cast(Word<T>, value) & largest<Word<T>>; };
  return (size(coordinate) <= size(exact_range_limit<T>)) &
         ((size(coordinate) >= size(1 / exact_range_limit<T>)) | (size(coordinate) == 0));
}

template <class T>
TRANSECT_RULE bool in_exact_range(const Segment<T>& s) {
  return in_exact_range(s.start.x) & in_exact_range(s.start.y) & in_exact_range(s.end.x) &
         in_exact_range(s.end.y);
}

template <class T>
TRANSECT_RULE Point<double> widened(const Point<T>& p) {
  return {p.x, p.y};
}

template <class T>
TRANSECT_RULE Segment<double> widened(const Segment<T>& s) {
  return {widened(s.start), widened(s.end)};
}

/// Every finite float32 is valid, being `in_exact_range` as a float64.
template <class T>
TRANSECT_RULE bool valid(const Point<T>& p) {
  if constexpr (sizeof(T) == 8) return in_exact_range(p.x) & in_exact_range(p.y);
  return (std::fabs(p.x) <= largest<T>)&(std::fabs(p.y) <= largest<T>);
}

template <class T>
TRANSECT_RULE bool valid(const Segment<T>& s) {
  return valid(s.start) & valid(s.end);
}

/// No two valid points are farther apart than this.
inline constexpr double longest_distance = 0x1p202;

/// For a distance, a radius or a parameter. Infinity is one.
TRANSECT_RULE bool is_valid_length(double length) { return (length == 0) | (length >= 0x1p-200); }

/// The difference of two rounded products. Each has three roundings, so it is within about
/// 3u (|left| + |right|) of the truth; `smallest_normal` covers a product that underflows.
template <class T>
struct Rough {
  T value;
  T sum;  ///< Of the two products. |left| + |right| is the larger of |sum| and |value|.

  /// Never true of a zero, nor if a product overflowed or is NaN.
  [[nodiscard]] TRANSECT_RULE bool sign_known() const {
    return std::fabs(value) > 4 * roundoff<T> * std::fabs(sum) + smallest_normal<T>;
  }

  /// Whether the error is at most 0.45 tolerance |size|, given a size no less than the value's. A
  /// ratio of two such numbers is within the tolerance for parameters.
  [[nodiscard]] TRANSECT_RULE bool accurate_beside(T size) const {
    constexpr T tolerance = sizeof(T) == 4 ? 1e-5 : 1e-12;
    constexpr T cancellation = static_cast<T>((0.45 * tolerance / roundoff<T> - 1) / 3);
    return (std::fabs(sum) + smallest_normal<T> <= cancellation * std::fabs(size)) &
           (std::fabs(size) <= largest<T> / (2 * cancellation));
  }
};

/// (q - p) x (s - r).
template <class T>
TRANSECT_RULE Rough<T> quick_cross(const Point<T>& p, const Point<T>& q, const Point<T>& r,
                                   const Point<T>& s) {
  const T left = (q.x - p.x) * (s.y - r.y);
  const T right = (q.y - p.y) * (s.x - r.x);
  return {left - right, left + right};
}

/// Only the sign of (q - p) x (s - r). Narrowing takes the place of a difference's rounding, or is
/// off by 2^-150 at most if it underflows; the sum grows to cover that.
TRANSECT_RULE Rough<float> coarse_cross(const Point<double>& p, const Point<double>& q,
                                        const Point<double>& r, const Point<double>& s) {
  Point<float> u{static_cast<float>(q.x - p.x), static_cast<float>(q.y - p.y)};
  Point<float> v{static_cast<float>(s.x - r.x), static_cast<float>(s.y - r.y)};
  Rough<float> cross = quick_cross<float>({0, 0}, u, {0, 0}, v);
  const float factors = (std::fabs(u.x) + std::fabs(u.y)) + (std::fabs(v.x) + std::fabs(v.y));
  return {cross.value, std::fabs(cross.sum) + smallest_normal<float> * factors};
}

/// u x v by Kahan's method, which is within 2u (Jeannerod, Louvet and Muller).
template <class T>
TRANSECT_RULE T determinant(const Point<T>& u, const Point<T>& v) {
  Unrounded<T> right = exact_product(u.y, v.x);
  return std::fma(u.x, v.y, -right.head) - right.tail;
}

/// The exact vector from one point to another.
template <class T>
struct Offset {
  Unrounded<T> x;
  Unrounded<T> y;

  TRANSECT_RULE Offset(const Point<T>& from, const Point<T>& to)
      : x(exact_sum(to.x, -from.x)), y(exact_sum(to.y, -from.y)) {}

  [[nodiscard]] TRANSECT_RULE bool rounded() const { return (x.tail != 0) | (y.tail != 0); }
};

/// A number within 4u |value| + 32u^2 doubt of the truth.
template <class T>
struct Estimate {
  T value;
  T doubt;

  [[nodiscard]] TRANSECT_RULE bool sign_known() const {
    constexpr T margin = 1 / (64 * roundoff<T> * roundoff<T>);
    return doubt <= std::fabs(value) * margin;
  }

  /// Whether the doubt adds at most 32u |size| to the error. A ratio of two estimates that are so
  /// accurate is within 80u, which is 4.8e-6 in float32 and 9e-15 in float64.
  [[nodiscard]] TRANSECT_RULE bool accurate_beside(T size) const {
    return doubt <= std::fabs(size) * (1 / roundoff<T>);
  }

  [[nodiscard]] TRANSECT_RULE Estimate zero_if(bool zero) const {
    return {zero ? T{0} : value, zero ? T{0} : doubt};
  }
};

/// u x v for points `in_exact_range`. Rounding the tails' first-order terms and leaving out the
/// second-order ones costs under 13u^2 (|left| + |right|).
template <class T>
TRANSECT_RULE Estimate<T> compensated_cross(const Offset<T>& u, const Offset<T>& v) {
  const T heads = determinant<T>({u.x.head, u.y.head}, {v.x.head, v.y.head});
  T tails = u.x.head * v.y.tail;
  tails = std::fma(u.x.tail, v.y.head, tails);
  tails = std::fma(-u.y.head, v.x.tail, tails);
  tails = std::fma(-u.y.tail, v.x.head, tails);
  return {heads + tails, (u.rounded() | v.rounded()) ? std::fabs(u.y.head * v.x.head) : T{0}};
}

/// (q - p) x (s - r) for valid points, with the exact sign and within 36u.
TRANSECT_RARE double exact_cross(Point<double> p, Point<double> q, Point<double> r,
                                 Point<double> s) {
  Offset<double> u(p, q);
  Offset<double> v(r, s);
  Estimate<double> estimate = compensated_cross(u, v);
  if (estimate.accurate_beside(estimate.value)) return estimate.value;

  Expansion<16> sum;
  const double ux[] = {u.x.tail, u.x.head};
  const double uy[] = {u.y.tail, u.y.head};
  const double vx[] = {v.x.tail, v.x.head};
  const double vy[] = {v.y.tail, v.y.head};
  for (int i = 0; i < 4; ++i) {
    sum.add_product(ux[i / 2], vy[i % 2]);
    sum.add_product(-uy[i / 2], vx[i % 2]);
  }
  return sum.rounded();
}

/// A number with the exact sign of the turn a, b, c: positive to the left. The points are valid.
template <class T>
TRANSECT_RULE double orientation(const Point<T>& a, const Point<T>& b, const Point<T>& c) {
  Rough<T> quick = quick_cross(a, b, a, c);
  return quick.sign_known() ? quick.value
                            : exact_cross(widened(a), widened(b), widened(a), widened(c));
}

}  // namespace transect::rules
