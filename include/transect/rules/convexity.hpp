#pragma once

#include "transect/rules/predicates.hpp"

namespace transect::rules {

enum class Convexity : std::uint8_t { flat, not_convex, counter_clockwise, clockwise };

/// Judges a ring of valid edges, none of zero length. It is convex if it turns only one way, never
/// doubles back, and goes round once: then it changes just twice between rising and falling in
/// (x, y) order.
template <class T>
TRANSECT_RULE Convexity convexity(const Segment<T>* edges, std::size_t count) {
  const auto rises = [](const Segment<T>& edge) {
    return edge.start.x != edge.end.x ? edge.start.x < edge.end.x : edge.start.y < edge.end.y;
  };
  bool turns_left = false;
  bool turns_right = false;
  bool doubles_back = false;
  std::size_t changes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Segment<T>& edge = edges[i];
    const Segment<T>& next = edges[i + 1 < count ? i + 1 : 0];
    const double turn = orientation(edge.start, edge.end, next.end);
    const bool changed = rises(edge) != rises(next);
    turns_left |= turn > 0;
    turns_right |= turn < 0;
    doubles_back |= changed && turn == 0;
    changes += changed ? 1 : 0;
  }
  if (!turns_left && !turns_right) return Convexity::flat;
  if ((turns_left && turns_right) || doubles_back || changes != 2) return Convexity::not_convex;
  return turns_left ? Convexity::counter_clockwise : Convexity::clockwise;
}

}  // namespace transect::rules
