#pragma once

#include "transect/rules/arithmetic.hpp"

// Boxes, each held as a segment.
namespace transect::rules {

/// The diagonal from the lowest corner of a segment's box to the highest.
template <class T>
TRANSECT_RULE Segment<T> rising(const Segment<T>& s) {
  return {{lesser(s.start.x, s.end.x), lesser(s.start.y, s.end.y)},
          {greater(s.start.x, s.end.x), greater(s.start.y, s.end.y)}};
}

/// These two take and give such diagonals.
template <class T>
TRANSECT_RULE Segment<T> box_round(const Segment<T>& a, const Segment<T>& b) {
  return {{lesser(a.start.x, b.start.x), lesser(a.start.y, b.start.y)},
          {greater(a.end.x, b.end.x), greater(a.end.y, b.end.y)}};
}

template <class T>
TRANSECT_RULE bool boxes_meet(const Segment<T>& a, const Segment<T>& b) {
  return (a.start.x <= b.end.x) & (b.start.x <= a.end.x) & (a.start.y <= b.end.y) &
         (b.start.y <= a.end.y);
}

template <class T>
TRANSECT_RULE Segment<T> empty_box() {
  return {{endless<T>, endless<T>}, {-endless<T>, -endless<T>}};
}

}  // namespace transect::rules
