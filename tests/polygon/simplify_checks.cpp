#include "polygon/simplify_checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "oracle/geos_shape.hpp"
#include "oracle/polygons.hpp"

namespace transect::test {
namespace {

/// Whether the shortcuts can be laid along the ring from a start. A vertex may occur many times.
bool follows(RingSpan ring, std::size_t start, RingSpan kept, double tolerance) {
  std::size_t next = 1;
  for (std::size_t step = 1; step < ring.size(); ++step) {
    const Point<double> p = ring[(start + step) % (ring.size() - 1)];
    if (next < kept.size() && p == kept[next]) {
      ++next;
    } else if (!oracle::within({kept[next - 1], kept[std::min(next, kept.size() - 1)]}, p,
                               tolerance)) {
      return false;
    }
  }
  return next == kept.size();
}

/// How many faces the rings enclose, and how many of those faces have no, one, two... holes.
std::vector<int> faces_by_holes(const PolygonView& polygons) {
  GEOSContextHandle_t geos = oracle::geos_context();
  std::vector<GEOSGeometry*> lines;
  for (const RingSpan ring : rings_in(polygons)) {
    lines.push_back(GEOSGeom_createLineString_r(
        geos, GEOSCoordSeq_copyFromBuffer_r(geos, &ring.front().x, ring.size(), 0, 0)));
  }
  const oracle::GeosShape all(
      GEOSGeom_createCollection_r(geos, GEOS_MULTILINESTRING, lines.data(), lines.size()));
  const oracle::GeosShape noded = all.apply(GEOSUnaryUnion_r);
  const GEOSGeometry* const input = noded.get();
  const oracle::GeosShape faces(GEOSPolygonize_r(geos, &input, 1));
  std::vector<int> counts;
  for (int i = 0; i < faces.parts(); ++i) {
    const std::size_t holes =
        GEOSGetNumInteriorRings_r(geos, GEOSGetGeometryN_r(geos, faces.get(), i));
    counts.resize(std::max(counts.size(), holes + 1));
    ++counts[holes];
  }
  return counts;
}

}  // namespace

testing::AssertionResult is_within_tolerance(const PolygonView& before, const PolygonView& after,
                                             double tolerance) {
  const std::vector<RingSpan> rings = rings_in(before);
  const std::vector<RingSpan> kept = rings_in(after);
  if (rings.size() != kept.size()) return testing::AssertionFailure() << "a ring is missing";
  for (std::size_t i = 0; i < rings.size(); ++i) {
    bool found = false;
    for (std::size_t start = 0; !found && start + 1 < rings[i].size(); ++start) {
      found = rings[i][start] == kept[i][0] && follows(rings[i], start, kept[i], tolerance);
    }
    if (!found) return testing::AssertionFailure() << "ring " << i << " strays too far";
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult has_same_topology(const PolygonView& before, const PolygonView& after) {
  const auto valid = [](const PolygonView& polygon) {
    const std::vector<RingSpan> rings = rings_in(polygon);
    return std::ranges::all_of(rings, [](RingSpan ring) { return ring.size() >= 4; }) &&
           oracle::GeosShape(polygon).valid();
  };
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!valid(slice(before, i))) continue;
    if (!valid(slice(after, i)) ||
        (oracle::signed_area(slice(before, i)) > 0) != (oracle::signed_area(slice(after, i)) > 0)) {
      return testing::AssertionFailure()
             << "polygon " << i << " is no longer valid, or has turned over";
    }
  }
  const std::vector<int> faces = faces_by_holes(before);
  const std::vector<int> faces_now = faces_by_holes(after);
  if (faces == faces_now) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "faces by holes were " << testing::PrintToString(faces)
                                     << " and are " << testing::PrintToString(faces_now);
}

bool stays_near(RingSpan points, RingSpan path, double distance) {
  return std::ranges::all_of(points, [&](const Point<double>& p) {
    const auto is_near = [&](const Point<double>& a, const Point<double>& b) {
      // Exact arithmetic is slow, so most edges are ruled out by their boxes.
      return std::max(std::min(a.x, b.x) - p.x, p.x - std::max(a.x, b.x)) <= 2 * distance &&
             std::max(std::min(a.y, b.y) - p.y, p.y - std::max(a.y, b.y)) <= 2 * distance &&
             oracle::within({a, b}, p, distance);
    };
    return std::ranges::adjacent_find(path, is_near) != path.end();
  });
}

double outline_length(const PolygonView& polygons) {
  std::vector<std::array<double, 4>> edges;
  for (const RingSpan ring : rings_in(polygons)) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      edges.push_back({ring[i - 1].x, ring[i - 1].y, ring[i].x, ring[i].y});
    }
  }
  std::ranges::sort(edges);
  double length = 0;
  for (const auto& [x0, y0, x1, y1] : edges) {
    if (!std::ranges::binary_search(edges, std::array{x1, y1, x0, y0})) {
      length += std::hypot(x1 - x0, y1 - y0);
    }
  }
  return length;
}

testing::AssertionResult is_sealed(const PolygonView& polygons, double area, double outline) {
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    if (!oracle::GeosShape(slice(polygons, i)).valid() ||
        oracle::area_sign(rings_in(slice(polygons, i))[0]) <= 0) {
      return testing::AssertionFailure() << "polygon " << i << " is invalid or clockwise";
    }
  }
  const double found_area = oracle::signed_area(polygons);
  const double found_outline = outline_length(polygons);
  if (std::fabs(found_area - area) <= 1e-11 * area &&
      std::fabs(found_outline - outline) <= 1e-11 * outline) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the area is " << found_area << ", not " << area
                                     << ", or the outline " << found_outline << ", not " << outline;
}

}  // namespace transect::test
