#include "transect/reshape.hpp"

#include <array>
#include <cmath>

#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

TEST(Cut, PiecesCoverThePolygonAndKeepToOneSideOfALine) {
  Random random(13);
  for (int i = 0; i < scaled_count(150); ++i) {
    const PolygonBuilder polygon = lattice_polygons(random, 1);
    const Point<double> start{1.0 * random.integer(0, 4), 1.0 * random.integer(0, 4)};
    const Point<double> end{start.x + random.integer(-3, 3),
                            start.y + random.integer(0, 3) + (i % 2 == 0 ? 0 : 0.1)};
    if (start == end) continue;
    const auto reach = static_cast<Reach>(i % 3);
    const Pieces pieces = cut(Context::cpu(), polygon, {start, end}, {reach});
    ASSERT_TRUE(is_decomposition(Kind::simple, polygon, Fill::even_odd,
                                 oracle::region_area(polygon, Fill::even_odd), pieces));
    for (const RingSpan ring : reach == Reach::line ? rings_in(pieces) : std::vector<RingSpan>{}) {
      bool left = false;
      bool right = false;
      for (const Point<double>& p : ring) {
        const double side =
            (end.x - start.x) * (p.y - start.y) - (end.y - start.y) * (p.x - start.x);
        left |= side > 1e-12;
        right |= side < -1e-12;
      }
      ASSERT_FALSE(left && right) << i;
    }
  }
}

TEST(Cut, RayAndSegmentDivideOnlyWhatTheyPassThrough) {
  PolygonBuilder polygon;
  polygon.add(comb(4));
  const auto count = [&](Reach reach, double from, double to) {
    return cut(Context::cpu(), polygon, {{from, 9}, {to, 9}}, {reach}).size();
  };
  EXPECT_EQ(count(Reach::line, 100, 100.001), 5);
  EXPECT_EQ(count(Reach::ray, 1.5, 1.6), 4);
  EXPECT_EQ(count(Reach::ray, 2.5, 2.4), 2);
  EXPECT_EQ(count(Reach::ray, 100, 101), 1);
  EXPECT_EQ(count(Reach::segment, 2, 4.5), 2);
  EXPECT_TRUE(refuses([&] { return count(Reach::line, 1, 1); }, "different points"));
  EXPECT_TRUE(refuses([&] { return count(Reach::line, 1, NAN); }, "the blade"));
}

TEST(Cut, LineThatMissesLeavesTheParts) {
  const Pieces parts = decompose_simple(Context::cpu(), sieve(2));
  for (const double y : {-1.0, 6.0}) {
    EXPECT_TRUE(same_bytes(cut(Context::cpu(), sieve(2), {{0, y}, {1, y}}).coords, parts.coords));
  }
}

TEST(Cut, LineAlongAnEdgeLeavesNoSliver) {
  const Ring ring = regular_polygon({{1, 1}, 7, 0.1});
  for (int i = 0; i < 7; ++i) {
    EXPECT_EQ(cut(Context::cpu(), PolygonBuilder().add(ring), {ring[i], ring[(i + 1) % 7]}).size(),
              1);
    EXPECT_EQ(
        cut(Context::cpu(), PolygonBuilder().add(ring), {ring[i], ring[(i + 3) % 7]}).coords.size(),
        11);
  }
}

TEST(Inflate, GrowsAWallOrAPointIntoARectangle) {
  PolygonBuilder walls;
  walls.add(Ring{{0, 0}, {3, 4}}).add(Ring{{0, 0}, {2, 0}, {5, 0}, {0, 0}}).add(Ring{{7, 7}});
  const Pieces grown = inflate(Context::cpu(), walls, 0.5);
  ASSERT_EQ(grown.size(), 3U);
  EXPECT_NEAR(oracle::signed_area(slice(grown, 0)), 6, 1e-12);
  EXPECT_EQ(oracle::signed_area(slice(grown, 1)), 6);
  EXPECT_EQ(oracle::signed_area(slice(grown, 2)), 1);
  EXPECT_EQ(inflate(Context::cpu(), walls, -0.5).size(), 0U);
}

TEST(Inflate, MatchesGeosOnValidPolygons) {
  Random random(14);
  for (int i = 0; i < scaled_count(60); ++i) {
    PolygonBuilder polygon;
    polygon.add(blob(random, random.integer(6, 30), {0, 0}, 10))
        .add_ring(blob(random, 5, {0, 0}, 3));
    const double distance = random.real(-1.5, 1.5);
    const double expected = oracle::GeosShape(polygon).mitred(distance, 100).area();
    const Pieces pieces = inflate(Context::cpu(), polygon, distance, {.mitre_limit = 100});
    EXPECT_NEAR(oracle::signed_area(pieces), expected, 1e-6 * expected) << i << " " << distance;
  }
}

/// The strip along each edge of a counter-clockwise ring, and the mitre where two draw apart.
void add_strips_and_mitres(const Ring& ring, double distance, PolygonBuilder& shapes) {
  const std::size_t edges = ring.size() - 1;
  const auto normal = [&](std::size_t edge) {
    const Point<double> step{ring[edge + 1].x - ring[edge].x, ring[edge + 1].y - ring[edge].y};
    return Point<double>{step.y / std::hypot(step.x, step.y), -step.x / std::hypot(step.x, step.y)};
  };
  const auto moved = [&](Point<double> p, Point<double> by) {
    return Point<double>{p.x + distance * by.x, p.y + distance * by.y};
  };
  for (std::size_t edge = 0; edge < edges; ++edge) {
    const auto [p, q, n, m] =
        std::array{ring[edge], ring[edge + 1], normal(edge), normal((edge + 1) % edges)};
    shapes.add(Ring{p, q, moved(q, n), moved(p, n), p});
    if ((n.x * m.y - n.y * m.x) * distance <= 0) continue;
    const double scale = 1 + n.x * m.x + n.y * m.y;
    shapes.add(
        Ring{q, moved(q, n), moved(q, {(n.x + m.x) / scale, (n.y + m.y) / scale}), moved(q, m), q});
  }
}

// GEOS first drops dents under 1% of the distance, so its buffer is no oracle for long distances.
TEST(Inflate, FarAddsOrTakesAwayTheStripsAndMitres) {
  Random random(18);
  for (int i = 0; i < scaled_count(12); ++i) {
    const Ring ring = blob(random, i % 3 == 0 ? 24 : 90, {0, 0}, 1);
    const double distance = i % 3 == 2 ? random.real(-0.4, -0.2) : std::exp2(random.real(-2, 6));
    const PolygonBuilder polygon = PolygonBuilder().add(ring);
    PolygonBuilder shapes;
    add_strips_and_mitres(ring, distance, shapes);
    const oracle::GeosShape swept = oracle::GeosShape(shapes).apply(GEOSUnaryUnion_r);
    const double expected = oracle::GeosShape(polygon)
                                .apply(distance > 0 ? GEOSUnion_r : GEOSDifference_r, swept.get())
                                .area();
    const Pieces pieces = inflate(Context::cpu(), polygon, distance, {.mitre_limit = 1e3});
    EXPECT_NEAR(oracle::signed_area(pieces), expected, 1e-9 * expected) << i << " " << distance;
  }
}

TEST(Inflate, AnyRingsGiveValidPolygonsThatGrowWithTheDistance) {
  Random random(15);
  const PolygonBuilder polygons = lattice_polygons(random, scaled_count(25));
  std::vector<double> smaller(PolygonView(polygons).size());
  for (const double distance : {-0.5, -0.1, 0.0, 0.25, 2.0}) {
    const Pieces pieces = inflate(Context::cpu(), polygons, distance);
    for (std::size_t i = 0; i < pieces.size(); ++i)
      ASSERT_TRUE(oracle::GeosShape(slice(pieces, i)).valid());
    for (std::size_t i = 0; i < smaller.size(); ++i) {
      const double area = oracle::signed_area(pieces_from(pieces, i));
      ASSERT_GE(area + 1e-12, std::exchange(smaller[i], area)) << i << " by " << distance;
    }
  }
}

// The sides of the needle have the same direction once rounded, so its tip has no mitre.
TEST(Inflate, ByZeroKeepsANeedle) {
  PolygonBuilder needle;
  needle.add(Ring{{-1000, -1000}, {1, 1}, {1, 1 + 0x1p-52}});
  EXPECT_EQ(inflate(Context::cpu(), needle, 0).coords.size(), 4U);
}

TEST(Inflate, EdgesOfAFewUlpsLeaveNoSliverBehind) {
  const Ring ring{{8.6483220796203568, 0},
                  {8.6483220796203586, -1.0430062135634833e-14},
                  {8.6483220796203284, 2.4009378616715245e-14},
                  {2.3616991485590666, 7.2676460891054706},
                  {-4.7890141646081865, 3.4799648412956516},
                  {-4.7890141646081661, 3.4799648412956401},
                  {-6.4571865102840924, -4.6903237882111224},
                  {2.837875294199327, -8.7384897428759594}};
  const Pieces pieces = inflate(Context::cpu(), PolygonBuilder().add(ring), -5.5);
  for (const Point<double>& p : pieces.coords) EXPECT_LT(p.x, 4);
}

TEST(Inflate, HolesCloseAndShellsVanish) {
  const auto area = [](const PolygonView& polygon, double distance) {
    return oracle::signed_area(inflate(Context::cpu(), polygon, distance));
  };
  EXPECT_DOUBLE_EQ(area(sieve(1), 0.25), 3.5 * 3.5 - 0.25);
  EXPECT_DOUBLE_EQ(area(sieve(1), 2), 49);
  EXPECT_DOUBLE_EQ(area(sieve(1), -0.25), 2.5 * 2.5 - 1.5 * 1.5);
  for (const double distance : {-1.01, -1.5, -3.0, -50.0}) {
    EXPECT_EQ(area(PolygonBuilder().add(regular_polygon({{1, 1}, 12})), distance), 0);
  }
}

TEST(Inflate, MitreLimitCutsCornersSquare) {
  PolygonBuilder square;
  square.add(rectangle({0, 0, 2, 2}));
  const double cut_off = (std::sqrt(2) - 1.25) * (std::sqrt(2) - 1.25);
  EXPECT_NEAR(oracle::signed_area(inflate(Context::cpu(), square, 1, {1.25})), 16 - 4 * cut_off,
              1e-13);
  EXPECT_TRUE(refuses([&] { return inflate(Context::cpu(), square, 1, {0.5}); }, "mitre limit"));
  EXPECT_TRUE(refuses([&] { return inflate(Context::cpu(), square, NAN); }, "distance"));
  EXPECT_TRUE(refuses([&] { return inflate(Context::cpu(), square, 1e99); }, "polygon 0"));
}

}  // namespace
}  // namespace transect::test
