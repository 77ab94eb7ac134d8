#pragma once

#include "transect/rules/limbs.hpp"

// The four orientations that decide how two segments meet, at each level of effort.
namespace transect::rules {

enum class Effort : std::uint8_t { quick, compensated, summed, exact };

/// What a rule answers in place of a code or an index when its level of effort is not enough.
inline constexpr int undecided = -1;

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

/// The quick level knows only areas that are not zero, and does not check that float64 input is in
/// range. What a caller does not read costs nothing.
template <Effort Level, class T>
TRANSECT_RULE auto estimate_sides(const Segment<T>& ab, const Segment<T>& cd) {
  if constexpr (Level == Effort::quick) {
    return SideEstimates<Rough<T>>{quick_cross(ab.start, cd.start, cd.start, cd.end),
                                   quick_cross(cd.start, cd.end, cd.start, ab.end),
                                   quick_cross(ab.start, ab.end, ab.start, cd.start),
                                   quick_cross(ab.start, ab.end, ab.start, cd.end),
                                   quick_cross(ab.start, ab.end, cd.start, cd.end),
                                   true};
  } else if constexpr (Level == Effort::summed) {
    LimbGrid<T> grid(ab, cd);
    Limbs<T> ac = grid.cross(ab.start, cd.start);
    Limbs<T> ad = grid.cross(ab.start, cd.end);
    Limbs<T> bc = grid.cross(ab.end, cd.start);
    Limbs<T> bd = grid.cross(ab.end, cd.end);
    Limbs<T> of_ab = grid.cross(ab.start, ab.end);
    Limbs<T> of_cd = grid.cross(cd.start, cd.end);
    return SideEstimates<Estimate<T>>{
        (of_cd + (ac - ad)).estimate(),     (of_cd + (bc - bd)).estimate(),
        (of_ab + (bc - ac)).estimate(),     (of_ab + (bd - ad)).estimate(),
        ((ac - ad) - (bc - bd)).estimate(), grid.fits()};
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
        static_cast<bool>(moderate(ab) & moderate(cd))};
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
