#include "polygon/meeting_points.hpp"

#include "polygon/widest.hpp"
#include "transect/rules/crossing_estimate.hpp"

namespace transect::polygon {

Vertex rounded_crossing(Segment<double> a, Segment<double> b) {
  rules::CrossingPoint point{};
  bool is_clear = false;
  with_widest_instructions([&] { is_clear = rules::estimate_crossing(a, b, point); });
  if (is_clear) return point.rounded;
  // Which way a tie is rounded depends on the arguments' order.
  if (sweeps_before(a.end, a.start)) std::swap(a.start, a.end);
  if (sweeps_before(b.end, b.start)) std::swap(b.start, b.end);
  if (sweeps_before(b.start, a.start)) std::swap(a, b);
  return rules::crossing_point(a, b).rounded;
}

}  // namespace transect::polygon
