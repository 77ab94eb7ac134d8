#include <cmath>
#include <numbers>

#include "oracle/geos_shape.hpp"
#include "polygon/boolean_checks.hpp"
#include "polygon/piece_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "transect/measure.hpp"
#include "transect/reshape.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

constexpr InflateOptions round_joins{.join = Join::round};

LinesView as_lines(const PolygonView& rings) { return {rings.coords, rings.ring_offsets}; }

Ring random_walk(Random& random, int steps, double wander) {
  Ring walk{{0, 0}};
  for (double heading = 0; std::ssize(walk) <= steps; heading += random.real(-wander, wander)) {
    walk.push_back({walk.back().x + std::cos(heading), walk.back().y + std::sin(heading)});
  }
  return walk;
}

TEST(RoundOffset, OfAnyRingsKeepsToTheDistanceAndTheTolerance) {
  Random random(31);
  for (int i = 0; i < scaled_count(150); ++i) {
    const PolygonBuilder polygon =
        i % 3 == 0   ? lattice_polygons(random, 1)
        : i % 3 == 1 ? PolygonBuilder().add(blob(random, random.integer(5, 150), {i * 1e4, 0}, 4))
                     : PolygonBuilder().add(random_walk(random, 40, 2));
    if (areas(Context::cpu(), polygon)[0] == 0) continue;
    const double size = i % 2 == 0 ? 0.25 * random.integer(1, 8) : std::exp2(random.real(-5, 5));
    const double distance = random.one_in(2) ? size : -size / 2;
    const double tolerance = std::abs(distance) * std::exp2(random.real(-11, -1));
    const Pieces pieces =
        inflate(Context::cpu(), polygon, distance, {.join = Join::round, .tolerance = tolerance});
    ASSERT_TRUE(is_round_offset(polygon, true, distance, tolerance, pieces)) << i;
  }
}

TEST(RoundOffset, OfAnyLineKeepsToTheDistanceAndTheTolerance) {
  Random random(32);
  for (int i = 0; i < scaled_count(90); ++i) {
    const PolygonBuilder lattice = lattice_polygons(random, 1);
    PolygonBuilder line;
    i % 2 == 0 ? line.add(rings_in(lattice)[0])
               : line.add(random_walk(random, random.integer(1, 120), random.real(0, 3)));
    const double distance = i % 4 == 0 ? 0.5 * random.integer(1, 4) : std::exp2(random.real(-4, 5));
    const Pieces pieces = inflate(Context::cpu(), as_lines(line), distance);
    ASSERT_TRUE(is_round_offset(line, false, distance, distance / 200, pieces)) << i;
  }
}

// By its area, the whole line could pass for a pocket between two edges of an ulp.
TEST(RoundOffset, KeepsALineThatComesBackWithinUlps) {
  PolygonBuilder line;
  line.add(Ring{{-7, -8}, {-7 - 0x1p-50, -8}, {-5, -7}, {-7 + 0x1p-50, -8}, {-5, -6}, {-7, -8}});
  EXPECT_TRUE(is_round_offset(line, false, 20, 0.1, inflate(Context::cpu(), as_lines(line), 20)));
}

// The needle rises just outside the edge before it, and so within rounding of that edge's offset.
TEST(RoundOffset, KeepsANeedleThatRunsBackAlongAnEdge) {
  PolygonBuilder polygon;
  polygon.add(Ring{{-8, -7},
                   {-4, -7},
                   {-6.9999999999999991, -2},
                   {-6.9999999999999991, -3.6666666666666661},
                   {-7.0000000000000009, -1},
                   {-7, -3.6666666666666661},
                   {-8, -4}});
  const Pieces pieces = inflate(Context::cpu(), polygon, 1, round_joins);
  EXPECT_TRUE(is_round_offset(polygon, true, 1, 0.005, pieces));
  EXPECT_TRUE(any_holds(pieces, {-7, -0.1}));
}

TEST(Inflate, LeavesNoSliverAtACornerThatIsNearlyStraight) {
  const Ring ring{{-3.0, -3.0},
                  {-2.3000000000000003, -3.0},
                  {-1.6000000000000003, -3.0},
                  {-1.5999999999999999, -3.0},
                  {-0.9000000000000004, -3.0},
                  {-0.6900000000000004, -2.3},
                  {-0.6900000000000005, -2.3},
                  {-1.39, -2.3},
                  {-1.0260000000000002, -2.02},
                  {-0.48, -1.6},
                  {-1.67, -0.9000000000000004},
                  {-1.6700000000000004, -0.9000000000000017},
                  {-1.6700000000000004, -0.9000000000000004},
                  {-1.8100000000000003, -1.3666666666666671},
                  {-1.8800000000000001, -1.6}};
  EXPECT_EQ(
      inflate(Context::cpu(), PolygonBuilder().add(ring), 14, round_joins).ring_offsets.size(), 2U);
}

TEST(Inflate, LeavesNoSpeckWhereVerticesAreUlpsApart) {
  const Ring ring{{4, -2.0869565217391304},
                  {5.1199999999999992, -1.6000000000000005},
                  {5.120000000000001, -1.5999999999999976},
                  {5.5049999999999955, -0.90000000000000846},
                  {6.0084615384615372, 0.28461538461538444},
                  {4, -1.7931034482758614}};
  EXPECT_EQ(inflate(Context::cpu(), PolygonBuilder().add(ring), -0.35).size(), 0U);
}

// Here the moved edges cross about n^2 times, nearly all far from the result's boundary.
TEST(RoundOffset, IsRightWhereMovedEdgesCrowd) {
  const auto ellipse = [](double height) {
    return PolygonBuilder().add(regular_polygon({{1, height}, 600, 0.1}));
  };
  const Polygons slanted = transformed(Context::cpu(), ellipse(0.3), {.yx = 1});
  const std::vector<std::pair<PolygonView, double>> cases{{slanted, -0.1}, {slanted, -0.4}};
  for (const auto& [polygon, distance] : cases) {
    EXPECT_TRUE(is_round_offset(polygon, true, distance, -distance / 200,
                                inflate(Context::cpu(), polygon, distance, round_joins)));
  }
  for (const Join join : {Join::mitre, Join::round, Join::bevel}) {
    const auto area = [&](const PolygonView& polygon, double distance) {
      return oracle::signed_area(inflate(Context::cpu(), polygon, distance, {.join = join}));
    };
    EXPECT_NEAR(area(ellipse(1), -0.99), std::numbers::pi * 1e-4, 1e-6);
    EXPECT_EQ(area(ellipse(1), -0.99999), 0);
    EXPECT_EQ(area(ellipse(1), -3), 0);
    EXPECT_EQ(area(slanted, -0.4), 0);
  }
  EXPECT_TRUE(is_round_offset(sieve(9), true, -0.6, 0.003,
                              inflate(Context::cpu(), sieve(9), -0.6, round_joins)));
}

TEST(Inflate, JoinsAndCapsHaveTheirAreas) {
  PolygonBuilder shapes;
  shapes.add(Ring{{0, 0}, {10, 0}, {10, 10}}).add(Ring{{5, 5}}).add(Ring{});
  const auto area = [&](std::size_t shape, Join join, Cap cap) {
    const Pieces all = inflate(Context::cpu(), as_lines(shapes), 1, {.join = join, .cap = cap});
    return oracle::signed_area(pieces_from(all, shape));
  };
  const double disc = 32 * std::tan(std::numbers::pi / 32);
  EXPECT_EQ(area(0, Join::mitre, Cap::flat), 40);
  EXPECT_EQ(area(0, Join::bevel, Cap::square), 43.5);
  EXPECT_NEAR(area(0, Join::round, Cap::round), 39 + 1.25 * disc, 1e-12);
  EXPECT_NEAR(area(1, Join::mitre, Cap::round), disc, 1e-12);
  EXPECT_EQ(area(1, Join::round, Cap::square), 4);
  EXPECT_EQ(area(1, Join::round, Cap::flat), 0);
  EXPECT_EQ(area(2, Join::round, Cap::round), 0);
  EXPECT_EQ(inflate(Context::cpu(), as_lines(shapes), -1).size(), 0U);
  EXPECT_TRUE(
      refuses([&] { return inflate(Context::cpu(), shapes, 1, {.tolerance = 0}); }, "tolerance"));
}

TEST(Inflate, AClosedLineHasJoinsAndNoCaps) {
  PolygonBuilder square;
  square.add(Ring{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}});
  const Pieces frame =
      inflate(Context::cpu(), as_lines(square), 1, {.join = Join::mitre, .cap = Cap::flat});
  EXPECT_EQ(oracle::signed_area(frame), 32);
  EXPECT_EQ(frame.coords.size(), 10U);
}

TEST(Inflate, BevelsLieWithinRoundJoinsAndThoseWithinMitres) {
  Random random(33);
  const Context context = Context::cpu();
  for (int i = 0; i < scaled_count(40); ++i) {
    const PolygonBuilder polygon = i % 2 == 0 ? lattice_polygons(random, 1)
                                              : PolygonBuilder().add(blob(random, 80, {0, 0}, 4));
    const double distance = std::exp2(random.real(-4, 3));
    const Pieces round =
        inflate(context, polygon, distance, {.join = Join::round, .cap = Cap::round});
    const Pieces bevel =
        inflate(context, polygon, distance, {.join = Join::bevel, .cap = Cap::round});
    const Pieces mitre = inflate(context, polygon, 1.005 * distance);
    ASSERT_TRUE(is_multipolygon(bevel) && is_multipolygon(mitre)) << i;
    const auto area_outside = [&](const PolygonView& inner, const PolygonView& outer) {
      return oracle::signed_area(overlay(context, inner, outer, Overlay::difference));
    };
    ASSERT_LT(area_outside(polygon, bevel), 1e-12) << i;
    ASSERT_LT(area_outside(bevel, round), 1e-12) << i;
    ASSERT_LT(area_outside(round, mitre), 1e-12) << i;
  }
}

TEST(Inflate, KeepsAStaircaseOnItsLattice) {
  Ring stairs{{0, 0}, {9, 0}};
  for (int i = 9; i > 0; --i)
    stairs.insert(stairs.end(), {{1.0 * i, 10.0 - i}, {i - 1.0, 10.0 - i}});
  for (const double distance : {0.5, 1.0, 2.0, 3.0, 7.0, -1.0, -2.0}) {
    const Pieces moved = inflate(Context::cpu(), PolygonBuilder().add(stairs), distance);
    EXPECT_EQ(moved.coords.size(), distance > 0 ? 21 : 21 + 8 * distance);
    for (const auto [x, y] : moved.coords) {
      EXPECT_TRUE(2 * x == std::floor(2 * x) && 2 * y == std::floor(2 * y)) << distance;
    }
  }
}

TEST(MinkowskiSum, HoldsThePlacesWhereTheNegatedBodyMeetsThePolygon) {
  Random random(34);
  const Context context = Context::cpu();
  for (int i = 0; i < scaled_count(60); ++i) {
    const PolygonBuilder polygon = i % 10 == 1  ? PolygonBuilder().add(blob(random, 300, {0, 0}, 1))
                                   : i % 2 == 0 ? lattice_polygons(random, 1)
                                                : sieve(2).add_ring(blob(random, 30, {2, 2}, 3));
    const Pieces region = dissolve(context, polygon);
    if (region.size() == 0) continue;
    const double size = i % 4 == 0 ? 1 : std::exp2(random.real(-3, 3));
    const Ring body = i % 4 == 0
                          ? rectangle({2, 0, 1, 1})
                          : regular_polygon({{size, size / 2}, random.integer(3, 7), 1, {1, 2}});
    const auto collides = [&](const Point<double>& place) -> std::optional<bool> {
      Ring moved;
      for (const Point<double>& p : body) moved.push_back({place.x - p.x, place.y - p.y});
      moved.push_back(moved[0]);
      const oracle::GeosShape shape(PolygonBuilder().add(moved));
      const oracle::GeosShape obstacle = oracle::GeosShape::multipolygon(region);
      double apart = 0;
      GEOSDistance_r(oracle::geos_context(), shape.get(), obstacle.get(), &apart);
      if (apart > 1e-9) return false;
      if (shape.apply(GEOSIntersection_r, obstacle.get()).area() > 1e-12) return true;
      return std::nullopt;
    };
    ASSERT_TRUE(holds_just(minkowski_sum(context, polygon, body), polygon, 2 + size, collides))
        << i;
  }
}

TEST(MinkowskiSum, RefusesABodyThatIsNotConvex) {
  for (const Ring& body : {comb(2), Ring{{0, 0}, {1, 1}}, Ring{}}) {
    EXPECT_TRUE(refuses([&] { return minkowski_sum(Context::cpu(), sieve(1), body); }, "convex"));
  }
}

TEST(ConvexHull, MatchesGeos) {
  Random random(35);
  PolygonBuilder shapes = lattice_polygons(random, scaled_count(200));
  for (int i = 0; i < 20; ++i) shapes.add(random_walk(random, 300, 1));
  const Pieces hulls = convex_hull(Context::cpu(), shapes);
  for (std::size_t i = 0; i < PolygonView(shapes).size(); ++i) {
    Ring all;
    for (const RingSpan ring : rings_in(slice(shapes, i)))
      all.insert(all.end(), ring.begin(), ring.end());
    all.insert(all.end(), 3, all[0]);
    const auto expected = oracle::GeosShape(PolygonBuilder().add(all)).apply(GEOSConvexHull_r);
    const PolygonView hull = pieces_from(hulls, i);
    ASSERT_EQ(hull.size(), expected.area() > 0 ? 1U : 0U) << i;
    ASSERT_NEAR(oracle::signed_area(hull), expected.area(), 1e-9) << i;
    if (hull.size() == 0) continue;
    ASSERT_EQ(std::ssize(rings_in(hull)[0]),
              GEOSGetNumCoordinates_r(oracle::geos_context(), expected.get()));
  }
}

TEST(Centroids, AreOfTheRegionOrElseOfTheEdgesOrVertices) {
  PolygonBuilder shapes;
  shapes.add(rectangle({1e9, 0, 1e9 + 4, 2})).add_ring(rectangle({1e9, 0, 1e9 + 2, 2}));
  shapes.add(Ring{{0, 0}, {3, 4}}).add(Ring{{7, 8}}).add(Ring{});
  const auto centres = centroids(Context::cpu(), shapes);
  EXPECT_EQ(centres[0], (Point<double>{1e9 + 3, 1}));
  EXPECT_EQ(centres[1], (Point<double>{1.5, 2}));
  EXPECT_EQ(centres[2], (Point<double>{7, 8}));
  EXPECT_TRUE(std::isnan(centres[3].x));
  EXPECT_EQ(centroids(Context::cpu(), PolygonView(shapes).filled(Fill::non_zero))[0].x, 1e9 + 2);
  EXPECT_EQ(centroids(Context::cpu(), as_lines(shapes))[0], (Point<double>{1e9 + 2.4, 1}));
}

TEST(Lengths, CloseRingsButNotLines) {
  PolygonBuilder shapes;
  shapes.add(Ring{{0, 0}, {3, 0}, {3, 4}}).add_ring(Ring{{1, 1}, {1, 2}, {1, 1}}).add(Ring{});
  const auto as_vector = [](const Buffer<double>& all) {
    return std::vector(all.begin(), all.end());
  };
  EXPECT_EQ(as_vector(lengths(Context::cpu(), shapes)), (std::vector{14.0, 0.0}));
  EXPECT_EQ(as_vector(lengths(Context::cpu(), as_lines(shapes))), (std::vector{7.0, 2.0, 0.0}));
}

}  // namespace
}  // namespace transect::test
