#pragma once

#include "transect/rules/extended.hpp"

// The four orientations that decide how two segments meet, at each level of effort.
namespace transect::rules {

enum class Effort : std::uint8_t { coarse, quick, compensated, extended, exact };

/// What a rule answers in place of a code or an index when its level of effort is not enough.
inline constexpr int undecided = -1;

/// The level at which a GPU starts.
template <class T>
inline constexpr Effort cheapest = sizeof(T) == 8 ? Effort::coarse : Effort::quick;

template <Effort Level, class T>
TRANSECT_RULE auto rough_cross(const Point<T>& p, const Point<T>& q, const Point<T>& r,
                               const Point<T>& s) {
  if constexpr (Level == Effort::coarse) {
    return coarse_cross(p, q, r, s);
  } else {
    return quick_cross(p, q, r, s);
  }
}

/// Twice the signed area that each end of AB and CD spans with the other segment: positive when
/// the end is on its left. The signs are exact if `known`.
template <class T>
struct Sides {
  T a;
  T b;
  T c;
  T d;
  bool known;
};

/// The same areas with their error bounds, and (B - A) x (D - C).
template <class Area>
struct SideEstimates {
  Area a;
  Area b;
  Area c;
  Area d;
  Area turn;
  bool bounds_hold;

  [[nodiscard]] TRANSECT_RULE auto sides() const {
    return Sides<decltype(a.value)>{
        a.value, b.value, c.value, d.value,
        static_cast<bool>(bounds_hold & a.sign_known() & b.sign_known() & c.sign_known() &
                          d.sign_known())};
  }
};

TRANSECT_RULE SideEstimates<Estimate<float>> extended_sides(const Segment<float>& ab,
                                                            const Segment<float>& cd,
                                                            const Magnitudes<float>& x,
                                                            const Magnitudes<float>& y) {
  Segment<double> p = widened(ab);
  Segment<double> q = widened(cd);
  return {widened_cross(p.start, q.start, q.start, q.end),
          widened_cross(q.start, q.end, q.start, p.end),
          widened_cross(p.start, p.end, p.start, q.start),
          widened_cross(p.start, p.end, p.start, q.end),
          widened_cross(p.start, p.end, q.start, q.end),
          static_cast<bool>(subtract_exactly_when_widened(x) & subtract_exactly_when_widened(y))};
}

TRANSECT_RULE SideEstimates<Estimate<double>> extended_sides(const Segment<double>& ab,
                                                             const Segment<double>& cd,
                                                             const Magnitudes<double>& x,
                                                             const Magnitudes<double>& y) {
  LimbGrid grid(x, y);
  Limbs ac = grid.cross(ab.start, cd.start);
  Limbs ad = grid.cross(ab.start, cd.end);
  Limbs bc = grid.cross(ab.end, cd.start);
  Limbs bd = grid.cross(ab.end, cd.end);
  Limbs of_ab = grid.cross(ab.start, ab.end);
  Limbs of_cd = grid.cross(cd.start, cd.end);
  return {(of_cd + (ac - ad)).estimate(),     (of_cd + (bc - bd)).estimate(),
          (of_ab + (bc - ac)).estimate(),     (of_ab + (bd - ad)).estimate(),
          ((ac - ad) - (bc - bd)).estimate(), grid.fits()};
}

/// The first two levels know only areas that are not zero, and do not check that float64 input is
/// in range. What a caller does not read costs nothing.
template <Effort Level, class T>
TRANSECT_RULE auto estimate_sides(const Segment<T>& ab, const Segment<T>& cd) {
  if constexpr (Level <= Effort::quick) {
    using Area = decltype(rough_cross<Level>(ab.start, ab.end, cd.start, cd.end));
    return SideEstimates<Area>{rough_cross<Level>(ab.start, cd.start, cd.start, cd.end),
                               rough_cross<Level>(cd.start, cd.end, cd.start, ab.end),
                               rough_cross<Level>(ab.start, ab.end, ab.start, cd.start),
                               rough_cross<Level>(ab.start, ab.end, ab.start, cd.end),
                               rough_cross<Level>(ab.start, ab.end, cd.start, cd.end),
                               true};
  } else if constexpr (Level == Effort::extended) {
    return extended_sides(ab, cd, {ab.start.x, ab.end.x, cd.start.x, cd.end.x},
                          {ab.start.y, ab.end.y, cd.start.y, cd.end.y});
  } else {
    Offset<T> along_ab(ab.start, ab.end);
    Offset<T> along_cd(cd.start, cd.end);
    Offset<T> a_to_c(ab.start, cd.start);
    // A shared end that is not the origin of the offsets leaves two equal, possibly rounded
    // vectors.
    Estimate<T> c = compensated_cross(along_ab, a_to_c).zero_if(ab.end == cd.start);
    Estimate<T> d =
        compensated_cross(along_ab, Offset<T>(ab.start, cd.end)).zero_if(ab.end == cd.end);
    return SideEstimates<Estimate<T>>{
        compensated_cross(a_to_c, along_cd).zero_if(ab.start == cd.end),
        compensated_cross(along_cd, Offset<T>(cd.start, ab.end)).zero_if(ab.end == cd.end),
        c,
        d,
        compensated_cross(along_ab, along_cd).zero_if((c.value == 0) & (d.value == 0)),
        static_cast<bool>(in_exact_range(ab) & in_exact_range(cd))};
  }
}

/// The exact level needs valid input, and gives float64 areas within 36u.
template <Effort Level, class T>
TRANSECT_RULE auto sides(const Segment<T>& ab, const Segment<T>& cd) {
  if constexpr (Level == Effort::exact) {
    Segment<double> p = widened(ab);
    Segment<double> q = widened(cd);
    const double a = exact_cross(q.start, q.end, q.start, p.start);
    const double b = exact_cross(q.start, q.end, q.start, p.end);
    if (a == 0 && b == 0 && !(q.start == q.end)) return Sides<double>{0, 0, 0, 0, true};
    return Sides<double>{a, b, exact_cross(p.start, p.end, p.start, q.start),
                         exact_cross(p.start, p.end, p.start, q.end), true};
  } else {
    return estimate_sides<Level>(ab, cd).sides();
  }
}

}  // namespace transect::rules
