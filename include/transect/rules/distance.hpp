#pragma once

#include "transect/rules/expanded.hpp"

namespace transect::rules {

/// Whether p is at most `distance` from the segment, exactly. All numbers are valid.
TRANSECT_RARE bool within_distance(Segment<double> segment, Point<double> p, double distance) {
  const Offset<double> along(segment.start, segment.end);
  const Offset<double> from_start(segment.start, p);
  const Offset<double> from_end(segment.end, p);
  const Unrounded<double> allowed = exact_product(distance, distance);

  Expansion<2 * 16 * (16 + 2)> excess;
  const bool before = expanded_dot(along, from_start).rounded() <= 0;
  if (before || expanded_dot(along, from_end).rounded() >= 0) {
    const Offset<double>& gap = before ? from_start : from_end;
    excess.add_product(expanded_dot(gap, gap), 1);
    excess.add(-allowed.tail);
    excess.add(-allowed.head);
  } else {
    const Expansion<16> area = expanded_cross(along, from_start);
    excess.add_product(area, area);
    const Expansion<16> length = expanded_dot(along, along);
    excess.add_product(length, -allowed.tail);
    excess.add_product(length, -allowed.head);
  }
  return excess.rounded() <= 0;
}

}  // namespace transect::rules
