#pragma once

#include "transect/rules/predicates.hpp"

// The four orientations that decide how two segments meet, at each level of effort.
namespace transect::rules {

enum class Effort : std::uint8_t { quick, compensated, exact };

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

/// The same areas with their error bounds, which hold for moderate segments.
template <class T>
struct SideEstimates {
  Estimate<T> a;
  Estimate<T> b;
  Estimate<T> c;
  Estimate<T> d;
  bool moderate;

  [[nodiscard]] TRANSECT_RULE Sides<T> sides() const {
    return {a.value, b.value, c.value, d.value,
            static_cast<bool>(moderate & a.sign_known() & b.sign_known() & c.sign_known() &
                              d.sign_known())};
  }
};

template <class T>
TRANSECT_RULE SideEstimates<T> estimate_sides(const Segment<T>& ab, const Segment<T>& cd) {
  const Offset<T> along_ab(ab.start, ab.end);
  const Offset<T> along_cd(cd.start, cd.end);
  const Offset<T> a_to_c(ab.start, cd.start);
  // A shared end that is not the origin of the offsets leaves two equal, possibly rounded vectors.
  return {compensated_cross(a_to_c, along_cd).zero_if(ab.start == cd.end),
          compensated_cross(along_cd, Offset<T>(cd.start, ab.end)).zero_if(ab.end == cd.end),
          compensated_cross(along_ab, a_to_c).zero_if(ab.end == cd.start),
          compensated_cross(along_ab, Offset<T>(ab.start, cd.end)).zero_if(ab.end == cd.end),
          static_cast<bool>(moderate(ab) & moderate(cd))};
}

/// The quick level knows only sides that are all non-zero, and does not check that float64 input is
/// in range. The exact level needs valid input, and gives float64 areas within 36u.
template <Effort Level, class T>
TRANSECT_RULE auto sides(const Segment<T>& ab, const Segment<T>& cd) {
  if constexpr (Level == Effort::quick) {
    const Signed<T> a = quick_cross(ab.start, cd.start, cd.start, cd.end);
    const Signed<T> b = quick_cross(cd.start, cd.end, cd.start, ab.end);
    const Signed<T> c = quick_cross(ab.start, ab.end, ab.start, cd.start);
    const Signed<T> d = quick_cross(ab.start, ab.end, ab.start, cd.end);
    return Sides<T>{a.value, b.value, c.value, d.value,
                    static_cast<bool>(a.known & b.known & c.known & d.known)};
  } else if constexpr (Level == Effort::compensated) {
    return estimate_sides(ab, cd).sides();
  } else {
    const Segment<double> p = widened(ab);
    const Segment<double> q = widened(cd);
    return Sides<double>{exact_cross(q.start, q.end, q.start, p.start),
                         exact_cross(q.start, q.end, q.start, p.end),
                         exact_cross(p.start, p.end, p.start, q.start),
                         exact_cross(p.start, p.end, p.start, q.end), true};
  }
}

}  // namespace transect::rules
