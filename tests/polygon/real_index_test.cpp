#include <algorithm>

#include "oracle/geos_shape.hpp"
#include "support/polygon_layer.hpp"
#include "support/random.hpp"
#include "support/same_bytes.hpp"
#include "support/shared_data.hpp"
#include "transect/transect.hpp"

namespace transect::test {
namespace {

using oracle::geos_context;
using oracle::GeosShape;

/// The valid parts of a map that start in New England or beside it, and have up to 5,000 vertices.
PolygonBuilder north_east(const char* map) {
  const PolygonLayer layer(map);
  const PolygonView all = layer.polygons;
  PolygonBuilder chosen;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const RingSpan shell = rings_in(slice(all, i))[0];
    const auto [x, y] = shell[0];
    if (x > -82 && x < -60 && y > 38 && y < 50 && shell.size() <= 5000)
      append(chosen, slice(all, i));
  }
  return oracle::valid_polygons(chosen);
}

std::vector<GeosShape> geos_shapes(const PolygonView& polygons) {
  std::vector<GeosShape> shapes;
  for (std::size_t i = 0; i < polygons.size(); ++i) shapes.emplace_back(slice(polygons, i));
  return shapes;
}

GeosShape geos_line(RingSpan line) {
  return GeosShape(GEOSGeom_createLineString_r(
      geos_context(),
      GEOSCoordSeq_copyFromBuffer_r(geos_context(), &line[0].x, line.size(), 0, 0)));
}

std::vector<Match> geos_join(const std::vector<GeosShape>& queries, const PolygonView& polygons) {
  const std::vector<GeosShape> shapes = geos_shapes(polygons);
  std::vector<Match> pairs;
  for (std::uint32_t query = 0; query < queries.size(); ++query) {
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
      if (GEOSIntersects_r(geos_context(), queries[query].get(), shapes[i].get()) == 1) {
        pairs.push_back({query, i});
      }
    }
  }
  EXPECT_FALSE(pairs.empty());
  return pairs;
}

TEST(RealIndex, PointsAndShapesMeetTheCountiesThatGeosFinds) {
  REQUIRE_SHARED_DATA();
  const PolygonBuilder all = north_east("data/maps/us-counties.fgb");
  const PolygonView map = all;
  const PolygonBuilder islands = north_east("data/maps/countries.fgb");
  const Context context = Context::cpu();
  const PolygonIndex index(context, map);
  EXPECT_TRUE(same_bytes(index.join(map).pairs, geos_join(geos_shapes(map), map)));
  EXPECT_TRUE(
      same_bytes(index.join(PolygonView(islands)).pairs, geos_join(geos_shapes(islands), map)));

  std::vector<GeosShape> lines;
  for (const RingSpan ring : rings_in(map)) lines.push_back(geos_line(ring));
  EXPECT_TRUE(
      same_bytes(index.join(LinesView(map.coords, map.ring_offsets)).pairs, geos_join(lines, map)));

  Random random(1);
  std::vector<Point<double>> points;
  std::vector<GeosShape> spots;
  for (int i = 0; i < 1000; ++i) {
    Point<double> p = map.coords[random.index(map.coords.size())];
    if (i % 2 == 0) p.x += random.real(-0.1, 0.1);
    points.push_back(p);
    spots.emplace_back(GEOSGeom_createPointFromXY_r(geos_context(), p.x, p.y));
  }
  EXPECT_TRUE(same_bytes(index.containing(points).pairs, geos_join(spots, map)));
}

TEST(RealIndex, CornersOfIslandsSeeWhatGeosFindsFree) {
  REQUIRE_SHARED_DATA();
  const PolygonBuilder all = north_east("data/maps/countries.fgb");
  const PolygonView islands = all;
  Random random(2);
  std::vector<Point<double>> points;
  while (points.size() < 30) {
    const auto three = islands.coords.subspan(random.index(islands.coords.size() - 3), 3);
    points.insert(points.end(), three.begin(), three.end());
  }
  const BitMatrix<> seen = PolygonIndex(Context::cpu(), islands).visibility(points);
  // No two islands touch, so the interior of their union is the union of their interiors.
  const std::vector<GeosShape> shapes = geos_shapes(islands);
  int free_pairs = 0;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (points[a] == points[b]) continue;
      const GeosShape path = geos_line(std::vector{points[a], points[b]});
      const bool is_free = std::ranges::none_of(shapes, [&](const GeosShape& shape) {
        return GEOSRelatePattern_r(geos_context(), path.get(), shape.get(), "T********") == 1;
      });
      EXPECT_EQ(seen(a, b), is_free) << a << " and " << b;
      free_pairs += is_free ? 1 : 0;
    }
  }
  EXPECT_GT(free_pairs, 20);
}

}  // namespace
}  // namespace transect::test
