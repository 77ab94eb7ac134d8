#include "polygon/piece_checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "oracle/geos_shape.hpp"
#include "support/describe.hpp"

namespace transect::test {
namespace {

/// How often a closed ring changes between rising and falling.
int reversals(RingSpan ring) {
  std::vector<bool> rises;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    if (ring[i].y != ring[i - 1].y) rises.push_back(ring[i].y > ring[i - 1].y);
  }
  int count = 0;
  for (std::size_t i = 0; i < rises.size(); ++i) count += rises[i] != rises[(i + 1) % rises.size()];
  return count;
}

const char* fault_of_piece(Kind kind, const PolygonView& piece) {
  const std::vector<RingSpan> rings = rings_in(piece);
  for (const RingSpan ring : rings) {
    if (ring.size() < 4 || !(ring.front() == ring.back())) return "a ring is short or open";
    if (std::adjacent_find(ring.begin(), ring.end()) != ring.end()) return "a vertex repeats";
  }
  if (kind != Kind::simple && rings.size() != 1) return "a piece has a hole";
  const RingSpan shell = rings[0];
  if (kind <= Kind::monotone) {
    for (std::size_t i = 0; i < rings.size(); ++i) {
      if (oracle::area_sign(rings[i]) != (i == 0 ? 1 : -1)) return "a ring winds the wrong way";
    }
    if (kind == Kind::keyhole) return nullptr;
    if (!oracle::GeosShape(piece).valid()) return "a piece is not valid";
    return kind == Kind::simple || reversals(shell) == 2 ? nullptr : "a piece is not monotone";
  }
  const std::size_t corners = shell.size() - 1;
  for (std::size_t i = 0; i < corners; ++i) {
    if (oracle::turn(shell[i], shell[i + 1], shell[(i + 2) % corners]) <= 0)
      return "a corner is not convex";
  }
  if (corners > 3 && reversals(shell) != 2) return "a piece winds twice";
  const std::size_t limit = kind == Kind::convex ? corners : kind == Kind::convex_5 ? 5 : 3;
  return corners <= limit ? nullptr : "a piece has too many vertices";
}

/// Brute force, so the search for T-junctions is left out where there are many triangles.
const char* fault_of_triangles(Kind kind, const PolygonView& triangles) {
  using Side = std::array<double, 6>;  // Its ends in order, then the corner that faces it.
  std::vector<Side> sides;
  for (const RingSpan ring : rings_in(triangles)) {
    for (int i = 0; i < 3; ++i) {
      const Point<double> apex = ring[(i + 2) % 3];
      Side side{ring[i].x, ring[i].y, ring[i + 1].x, ring[i + 1].y, apex.x, apex.y};
      if (std::pair(side[2], side[3]) < std::pair(side[0], side[1])) {
        side = {side[2], side[3], side[0], side[1], apex.x, apex.y};
      }
      sides.push_back(side);
    }
  }
  const auto at = [](const Side& side, int i) {
    return Point<double>{side[2 * i], side[2 * i + 1]};
  };
  if (kind == Kind::delaunay) std::sort(sides.begin(), sides.end());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    Point<double> a = at(sides[i], 0);
    Point<double> b = at(sides[i], 1);
    for (std::size_t j = 0; sides.size() < 100 && j < sides.size(); ++j) {
      const Point<double> p = at(sides[j], 2);
      const bool between =
          std::pair(a.x, a.y) < std::pair(p.x, p.y) && std::pair(p.x, p.y) < std::pair(b.x, b.y);
      if (between && oracle::turn(a, b, p) == 0) return "there is a T-junction";
    }
    if (kind != Kind::delaunay || i == 0 || !(at(sides[i - 1], 0) == a && at(sides[i - 1], 1) == b))
      continue;
    if (oracle::turn(a, b, at(sides[i], 2)) < 0) std::swap(a, b);
    if (oracle::in_circle(a, b, at(sides[i], 2), at(sides[i - 1], 2)))
      return "an edge is not Delaunay";
  }
  return nullptr;
}

}  // namespace

Pieces decompose_as(Kind kind, const Context& context, const PolygonView& polygons, Fill fill) {
  if (kind <= Kind::keyhole)
    return decompose_simple(context, polygons, {fill, kind == Kind::keyhole});
  if (kind == Kind::monotone) return decompose_monotone(context, polygons, fill);
  if (kind <= Kind::delaunay)
    return decompose_triangles(context, polygons, {fill, kind == Kind::delaunay});
  return decompose_convex(context, polygons, {fill, kind == Kind::convex ? 0 : 5});
}

PolygonView pieces_from(const Pieces& pieces, std::size_t source) {
  const auto [first, last] = std::equal_range(pieces.source.begin(), pieces.source.end(), source);
  return slice(pieces, first - pieces.source.begin(), last - first);
}

testing::AssertionResult is_decomposition(Kind kind, const PolygonView& polygon, Fill fill,
                                          double area, const PolygonView& pieces) {
  const char* fault = nullptr;
  for (std::size_t i = 0; i < pieces.size() && fault == nullptr; ++i) {
    fault = fault_of_piece(kind, slice(pieces, i));
  }
  if (fault == nullptr && (kind == Kind::triangle || kind == Kind::delaunay)) {
    fault = fault_of_triangles(kind, pieces);
  }
  // Edges may move by a few ulps, which matters where a region has next to no area.
  double slack = 0;
  for (const RingSpan ring : rings_in(polygon)) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point<double> p = ring[i];
      const Point<double> q = ring[(i + 1) % ring.size()];
      slack += 2e-15 * std::hypot(p.x - q.x, p.y - q.y) *
               std::max(std::hypot(p.x, p.y), std::hypot(q.x, q.y));
    }
  }
  const double total = oracle::signed_area(pieces);
  if (fault == nullptr && std::abs(total - area) > 1e-9 * area + slack) fault = "the area is wrong";
  if (fault == nullptr && oracle::worst_mismatch(polygon, fill, pieces) > 1e-10) {
    fault = "the pieces overlap or leave a gap";
  }
  if (fault == nullptr) return testing::AssertionSuccess();
  auto failure = testing::AssertionFailure() << fault << "; area " << total << " of " << area;
  for (const RingSpan ring : rings_in(polygon)) {
    if (ring.size() < 40) failure << '\n' << describe(std::vector(ring.begin(), ring.end()));
  }
  return failure;
}

void expect_decompositions(const PolygonView& polygons, Fill fill, std::span<const Kind> kinds,
                           std::vector<double> areas) {
  for (std::size_t i = areas.size(); i < polygons.size(); ++i) {
    areas.push_back(oracle::region_area(slice(polygons, i), fill));
  }
  for (const Kind kind : kinds) {
    const Pieces pieces = decompose_as(kind, Context::cpu(), polygons, fill);
    for (std::size_t i = 0; i < polygons.size(); ++i) {
      ASSERT_TRUE(
          is_decomposition(kind, slice(polygons, i), fill, areas[i], pieces_from(pieces, i)))
          << "kind " << static_cast<int>(kind) << ", polygon " << i;
    }
  }
}

}  // namespace transect::test
