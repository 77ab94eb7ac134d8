#pragma once

#include "transect/rules/arithmetic.hpp"

// Cross products of coordinate differences, at three levels of effort:
//   quick        plain arithmetic and an error bound; decides points in general position.
//   compensated  carries each rounding error along; also decides shared ends, lattices, walls
//                along an axis and nearly all near misses. Still branch-free.
//   exact        expansions in float64; decides everything.
namespace transect::rules {

/// Whether the compensated level can take a coordinate: no product of two differences overflows,
/// or has a bit below the smallest normal number. For float64 this is the range of valid input.
template <class T>
TRANSECT_RULE bool moderate(T coordinate) {
  constexpr T limit = sizeof(T) == 4 ? 0x1p40 : 0x1p200;
  const T size = std::fabs(coordinate);
  return (size <= limit) & ((size >= 1 / limit) | (size == 0));
}

template <class T>
TRANSECT_RULE bool moderate(const Segment<T>& s) {
  return moderate(s.start.x) & moderate(s.start.y) & moderate(s.end.x) & moderate(s.end.y);
}

template <class T>
TRANSECT_RULE Point<double> widened(const Point<T>& p) {
  return {p.x, p.y};
}

template <class T>
TRANSECT_RULE Segment<double> widened(const Segment<T>& s) {
  return {widened(s.start), widened(s.end)};
}

/// Every finite float32 is moderate as a float64.
template <class T>
TRANSECT_RULE bool valid(const Segment<T>& s) {
  return moderate(widened(s));
}

/// A number whose sign is the true one if `known`.
template <class T>
struct Signed {
  T value;
  bool known;
};

/// (q - p) x (s - r). Never knows a zero. Overflow and NaN give an unknown.
template <class T>
TRANSECT_RULE Signed<T> quick_cross(const Point<T>& p, const Point<T>& q, const Point<T>& r,
                                    const Point<T>& s) {
  const T left = (q.x - p.x) * (s.y - r.y);
  const T right = (q.y - p.y) * (s.x - r.x);
  const T value = left - right;
  // Each product has three roundings, so the error is about 3u (|left| + |right|), and the sign is
  // in doubt only when the two are of one size. The last term covers a product that underflows.
  return {value, std::fabs(value) > 4 * roundoff<T> * std::fabs(left + right) + smallest_normal<T>};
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

/// u x v for moderate points. The heads go through Kahan's determinant, which is within 2u of
/// their true product (Jeannerod, Louvet and Muller). Rounding the tails' first-order terms and
/// leaving out the second-order ones costs under 13u^2 (|left| + |right|).
template <class T>
TRANSECT_RULE Estimate<T> compensated_cross(const Offset<T>& u, const Offset<T>& v) {
  const Unrounded<T> right = exact_product(u.y.head, v.x.head);
  const T heads = std::fma(u.x.head, v.y.head, -right.head) - right.tail;
  T tails = u.x.head * v.y.tail;
  tails = std::fma(u.x.tail, v.y.head, tails);
  tails = std::fma(-u.y.head, v.x.tail, tails);
  tails = std::fma(-u.y.tail, v.x.head, tails);
  return {heads + tails, (u.rounded() | v.rounded()) ? std::fabs(right.head) : T{0}};
}

/// (q - p) x (s - r) for valid points, with the exact sign and within 36u.
TRANSECT_RARE double exact_cross(Point<double> p, Point<double> q, Point<double> r,
                                 Point<double> s) {
  const Offset<double> u(p, q);
  const Offset<double> v(r, s);
  const Estimate<double> estimate = compensated_cross(u, v);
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
  const Signed<T> quick = quick_cross(a, b, a, c);
  return quick.known ? quick.value : exact_cross(widened(a), widened(b), widened(a), widened(c));
}

}  // namespace transect::rules
