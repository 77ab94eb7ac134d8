#pragma once

#include <algorithm>
#include <functional>

#include "polygon/rings.hpp"
#include "transect/box.hpp"

namespace transect::polygon {

/// The smallest box about `point_of(item)` for all items, as `bounds` gives it.
template <class Items, class PointOf = std::identity>
Box box_about(const Items& items, const PointOf& point_of = {}) {
  Lanes low = Lanes{} + rules::endless<double>;
  Lanes high = -low;
#pragma GCC unroll 4
  for (const auto& item : items) {
    const Lanes p = lanes_of(std::invoke(point_of, item));
    low = p < low ? p : low;
    high = p > high ? p : high;
  }
  return {low[0], low[1], high[0], high[1]};
}

inline Vertex centre_of(const Box& box) { return {(box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2}; }

/// In magnitude.
inline double largest_coordinate(Path points) {
  const Box box = box_about(points);
  return std::max({-box.x0, -box.y0, box.x1, box.y1});
}

}  // namespace transect::polygon
