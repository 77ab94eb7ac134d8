#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "transect/polygon_view.hpp"

namespace transect::test {

using RingSpan = std::span<const Point<double>>;

inline PolygonView slice(const PolygonView& all, std::size_t first, std::size_t count = 1) {
  return {all.coords, all.ring_offsets, all.polygon_offsets.subspan(first, count + 1), all.fill};
}

/// Of all the view's polygons, as stored.
inline std::vector<RingSpan> rings_in(const PolygonView& view) {
  std::vector<RingSpan> rings;
  if (view.size() == 0) return rings;
  for (auto r = view.polygon_offsets.front(); r < view.polygon_offsets.back(); ++r) {
    rings.push_back(
        view.coords.subspan(view.ring_offsets[r], view.ring_offsets[r + 1] - view.ring_offsets[r]));
  }
  return rings;
}

inline void append(PolygonBuilder& builder, const PolygonView& polygon) {
  const std::vector<RingSpan> rings = rings_in(polygon);
  builder.add(rings[0]);
  for (const RingSpan hole : std::span(rings).subspan(1)) builder.add_ring(hole);
}

}  // namespace transect::test
