#include "polygon/boolean_checks.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/geos_shape.hpp"
#include "oracle/polygons.hpp"
#include "support/random.hpp"
#include "transect/box.hpp"

namespace transect::test {
namespace {

/// Far more than a rounded vertex may move an edge.
double rounding_near(const Point<double>& p, const PolygonView& shapes) {
  double size = std::max(std::abs(p.x), std::abs(p.y));
  for (const RingSpan ring : rings_in(shapes)) {
    for (const Point<double>& q : ring) size = std::max({size, std::abs(q.x), std::abs(q.y)});
  }
  return 0x1p-46 * size;
}

std::vector<Point<double>> sample_points(const PolygonView& pieces, const PolygonView& near,
                                         double margin) {
  Random random(5);
  Box box{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const RingSpan ring : rings_in(near)) {
    for (const auto [x, y] : ring) {
      box = {std::min(box.x0, x), std::min(box.y0, y), std::max(box.x1, x), std::max(box.y1, y)};
    }
  }
  std::vector<Point<double>> points;
  for (int i = 0; i < 60 && box.x0 <= box.x1; ++i) {
    const double x = random.real(box.x0 - margin, box.x1 + margin);
    points.push_back({x, random.real(box.y0 - margin, box.y1 + margin)});
  }
  // However small a wrong ring is, some of these are in it.
  const std::vector<RingSpan> rings = rings_in(pieces);
  const std::size_t most = 1 + 100 / (rings.size() + 1);
  for (std::size_t r = 0; r < rings.size(); r += 1 + rings.size() / 100) {
    const RingSpan ring = rings[r];
    for (std::size_t i = 1; i < ring.size(); i += 1 + ring.size() / most) {
      const auto [p, q] = std::pair(ring[i - 1], ring[i]);
      for (const double aside : {1e-3, -1e-3}) {
        points.push_back({p.x + 0.4 * (q.x - p.x) + aside * (q.y - p.y),
                          p.y + 0.4 * (q.y - p.y) - aside * (q.x - p.x)});
      }
    }
  }
  return points;
}

}  // namespace

bool any_holds(const PolygonView& polygons, const Point<double>& point) {
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    int winding = 0;
    for (const RingSpan ring : rings_in(slice(polygons, i))) {
      for (std::size_t j = 0; j < ring.size(); ++j) {
        const auto [p, q] = std::pair(ring[j], ring[(j + 1) % ring.size()]);
        if ((p.y <= point.y) == (q.y <= point.y)) continue;
        const int way = p.y < q.y ? 1 : -1;
        if (oracle::turn(p, q, point) == way) winding += way;
      }
    }
    if ((polygons.fill == Fill::even_odd ? winding % 2 : winding) != 0) return true;
  }
  return false;
}

double distance_to(const PolygonView& polygons, const Point<double>& point, bool closed) {
  using Wide = long double;
  Wide least = HUGE_VALL;
  for (const RingSpan ring : rings_in(polygons)) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point<double> p = ring[i];
      const Point<double> q = ring[i + 1 < ring.size() ? i + 1 : closed ? 0 : i];
      const auto [ux, uy] = std::pair(Wide{q.x} - p.x, Wide{q.y} - p.y);
      const auto [wx, wy] = std::pair(Wide{point.x} - p.x, Wide{point.y} - p.y);
      const Wide t = p == q ? 0 : std::clamp<Wide>((wx * ux + wy * uy) / (ux * ux + uy * uy), 0, 1);
      least = std::min(least, (wx - t * ux) * (wx - t * ux) + (wy - t * uy) * (wy - t * uy));
    }
  }
  return static_cast<double>(std::sqrt(least));
}

testing::AssertionResult is_multipolygon(const PolygonView& pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::vector<RingSpan> rings = rings_in(slice(pieces, i));
    for (std::size_t j = 0; j < rings.size(); ++j) {
      if (oracle::area_sign(rings[j]) == (j == 0 ? 1 : -1)) continue;
      return testing::AssertionFailure() << "ring " << j << " of piece " << i << " winds wrongly";
    }
  }
  if (oracle::GeosShape::multipolygon(pieces).valid()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the pieces are no valid multipolygon";
}

testing::AssertionResult holds_just(
    const PolygonView& pieces, const PolygonView& near, double margin,
    const std::function<std::optional<bool>(const Point<double>&)>& expected) {
  if (auto valid = is_multipolygon(pieces); !valid) return valid;
  for (const Point<double>& p : sample_points(pieces, near, margin)) {
    const std::optional<bool> inside = expected(p);
    if (!inside || *inside == any_holds(pieces, p)) continue;
    return testing::AssertionFailure()
           << p.x << ", " << p.y << " should be " << (*inside ? "inside" : "outside");
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult is_boolean(const Boolean& boolean, const PolygonView& a,
                                    const PolygonView& b, const PolygonView& pieces) {
  return holds_just(pieces, a, 0, [&](const Point<double>& p) -> std::optional<bool> {
    const double doubt = std::max(rounding_near(p, a), rounding_near(p, b));
    if (std::min(distance_to(a, p), distance_to(b, p)) < doubt) return std::nullopt;
    return boolean.holds(any_holds(a, p), any_holds(b, p));
  });
}

testing::AssertionResult is_round_offset(const PolygonView& shape, bool closed, double distance,
                                         double tolerance, const PolygonView& pieces) {
  // Edges that bound no area are not moved, unless the shape is a line. Whether a sliver of an ulp
  // bounds any depends on rounding, so the region is the one that the booleans find.
  const Pieces region = closed ? dissolve(Context::cpu(), shape) : Pieces{};
  const PolygonView edges = closed ? PolygonView(region) : shape;
  const double size = std::abs(distance);
  return holds_just(pieces, shape, 1.1 * size, [&](const Point<double>& p) -> std::optional<bool> {
    const double doubt = rounding_near(p, shape) + 1e-11 * size;
    const double apart = distance_to(edges, p, closed);
    if (apart < size - doubt) return distance > 0;
    if (apart > size + tolerance + doubt) return closed && any_holds(region, p);
    return std::nullopt;
  });
}

}  // namespace transect::test
