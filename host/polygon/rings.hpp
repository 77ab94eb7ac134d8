#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "runtime/array.hpp"
#include "transect/polygon_view.hpp"
#include "transect/rules/crossing_point.hpp"
#include "transect/rules/winding.hpp"

namespace transect::polygon {

using Vertex = Point<double>;
using Path = std::span<const Vertex>;

/// Numbers the vertices, edges and triangles of one polygon.
using Index = std::int32_t;
inline constexpr Index none = -1;
/// A polygon has under 6 half-edges for each vertex, and they must all have an `Index`.
inline constexpr std::size_t vertex_limit = std::size_t{1} << 28;

struct NumberedPoint {
  Vertex point;
  Index number;
};

using rules::Enclosure;
using rules::orientation;
using rules::sweeps_before;

/// A vertex as a vector, so that one instruction serves both coordinates.
using Lanes [[gnu::vector_size(sizeof(Vertex))]] = double;
inline Lanes lanes_of(const Vertex& p) { return Lanes{p.x, p.y}; }

inline Vertex flushed(const Vertex& p) { return {rules::flushed(p.x), rules::flushed(p.y)}; }

/// Consecutive rings or lines of a flat batch.
struct Rings {
  Path coords;                            ///< Of the whole batch.
  std::span<const std::int64_t> offsets;  ///< One more than the rings, or empty.

  [[nodiscard]] std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  [[nodiscard]] Path operator[](std::size_t i) const { return between(i, i + 1); }
  /// Where a ring starts among `vertices()`.
  [[nodiscard]] std::size_t start_of(std::size_t i) const { return offsets[i] - offsets[0]; }
  [[nodiscard]] Path vertices() const { return size() == 0 ? Path{} : between(0, size()); }

 private:
  [[nodiscard]] Path between(std::size_t first, std::size_t last) const {
    return coords.subspan(offsets[first], offsets[last] - offsets[first]);
  }
};

/// The rings of the polygons from `first` up to `last`.
inline Rings rings_of(const PolygonView& polygons, std::size_t first, std::size_t last) {
  if (polygons.ring_offsets.empty() || first == last) return {};
  const std::int64_t start = polygons.polygon_offsets[first];
  return {polygons.coords,
          polygons.ring_offsets.subspan(start, polygons.polygon_offsets[last] - start + 1)};
}

inline Rings rings_of(const PolygonView& polygons, std::size_t i) {
  return rings_of(polygons, i, i + 1);
}

/// A ring without the copies of its first vertex at its end.
inline Path opened(Path ring) {
  while (ring.size() > 1 && ring.back() == ring.front()) ring = ring.first(ring.size() - 1);
  return ring;
}

/// Rings that are being written.
struct RingList {
  Array<Vertex> coords;
  Array<std::int64_t> offsets{0};

  void end_ring() { offsets.push_back(std::ssize(coords)); }
  void clear() {
    coords.clear();
    offsets.resize(1);
  }
  [[nodiscard]] Rings rings() const { return {coords, offsets}; }
};

/// By the shoelace formula, positive if counter-clockwise. The sign is exact.
double signed_area(Path ring);

/// Appends a ring's vertices, but not repeats, nor those through which it goes straight on.
void append_corners(Path ring, Array<Vertex>& corners);

/// The place of the first vertex that `sweeps_before` all others. There is one.
std::size_t lowest_of(Path path);

/// Whether a ring changes between rising and falling at most twice.
bool is_monotone(Path ring);

/// How often a ring winds about a point, unless the point is on it.
Enclosure enclosure(Path ring, const Vertex& point);

}  // namespace transect::polygon
