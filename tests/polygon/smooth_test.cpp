#include "transect/smooth.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/geos_shape.hpp"
#include "oracle/polygons.hpp"
#include "polygon/simplify_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"
#include "transect/shapes.hpp"
#include "transect/simplify.hpp"

namespace transect::test {
namespace {

/// In degrees, of a closed ring.
double sharpest_turn(RingSpan ring) {
  double sharpest = 0;
  for (std::size_t i = 0, before = ring.size() - 2; i + 1 < ring.size(); before = i++) {
    const double turn = std::atan2(ring[i + 1].y - ring[i].y, ring[i + 1].x - ring[i].x) -
                        std::atan2(ring[i].y - ring[before].y, ring[i].x - ring[before].x);
    sharpest = std::max(sharpest, std::fabs(std::remainder(turn, 2 * M_PI)) * 180 / M_PI);
  }
  return sharpest;
}

bool has_vertex(RingSpan coords, Point<double> p) { return std::ranges::count(coords, p) > 0; }

TEST(Smooth, SquareGetsRoundCornersAtTheTolerance) {
  PolygonBuilder square;
  square.add(rectangle({0, 0, 100, 100}));
  const Polygons round = smooth(Context::cpu(), square, 2);
  EXPECT_LT(sharpest_turn(round.coords), 15);
  EXPECT_TRUE(oracle::GeosShape(round).valid());
  EXPECT_TRUE(stays_near(PolygonView(square).coords, round.coords, 2));
  EXPECT_FALSE(stays_near(PolygonView(square).coords, round.coords, 1.9));
  EXPECT_EQ(smooth(Context::cpu(), square, 0).coords.size(), 5);
  EXPECT_TRUE(same_bytes(smooth(Context::cpu(), round, 2).coords, round.coords));
}

TEST(Smooth, RepeatedAndNeedlessVerticesDoNotCrampACorner) {
  PolygonBuilder plain;
  plain.add(Ring{{0, 0}, {9, 0}, {9, 9}, {0, 9}});
  PolygonBuilder cluttered;
  cluttered.add(Ring{{0, 0}, {8.99, 0}, {9, 0}, {9, 0}, {9, 1e-6}, {9, 9}, {0, 9}});
  EXPECT_TRUE(same_bytes(smooth(Context::cpu(), cluttered, 1).coords,
                         smooth(Context::cpu(), plain, 1).coords));
}

TEST(Smooth, CurveTightensAboutAHoleInTheCorner) {
  PolygonBuilder polygon;
  polygon.add(rectangle({0, 0, 100, 100})).add_ring(Ring{{1, 1}, {1, 2}, {2, 1}});
  const Polygons round = smooth(Context::cpu(), polygon, 20);
  EXPECT_TRUE(oracle::GeosShape(round).valid());
  EXPECT_LT(sharpest_turn(rings_in(round)[0]), 15);
  EXPECT_FALSE(stays_near(Ring{{100, 100}}, rings_in(round)[0], 10));
}

TEST(Smooth, KeepsTheTopologyOfRandomWalks) {
  Random random(31);
  for (int i = 0; i < scaled_count(100); ++i) {
    PolygonBuilder polygons;
    for (int count = random.integer(1, 4); count > 0; --count) {
      Ring ring = blob(random, random.integer(4, 24), {random.real(0, 8), random.real(0, 8)},
                       random.real(2, 7));
      for (Point<double>& p : ring) p = {std::round(p.x), std::round(p.y)};
      polygons.add(ring);
    }
    const double tolerance = random.real(0, 3);
    const Polygons round = smooth(Context::cpu(), polygons, tolerance);
    ASSERT_TRUE(has_same_topology(polygons, round)) << i;
    const std::vector<RingSpan> before = rings_in(polygons);
    const std::vector<RingSpan> after = rings_in(round);
    for (std::size_t r = 0; r < before.size(); ++r) {
      ASSERT_TRUE(stays_near(before[r], after[r], tolerance)) << i;
      ASSERT_TRUE(stays_near(after[r], before[r], tolerance)) << i;
    }
  }
}

// Each triangle's base has been rounded to just inside the frame's slanted edge.
TEST(Smooth, EdgeWithinRoundingOfAnotherStaysOnItsSide) {
  Random random(32);
  for (int i = 0; i < scaled_count(50); ++i) {
    const Point<double> far{random.real(50, 90), random.real(10, 40)};
    const auto just_above = [&](double t) {
      Point<double> p{t * far.x, t * far.y};
      while (oracle::turn({0, 0}, far, p) <= 0) p.y = std::nextafter(p.y, infinity);
      return p;
    };
    PolygonBuilder polygon;
    polygon.add(Ring{{0, 0}, far, {0, 200}, {0, 0}})
        .add_ring(Ring{just_above(0.3), {25, 60}, just_above(0.6), just_above(0.3)});
    ASSERT_TRUE(oracle::GeosShape(smooth(Context::cpu(), polygon, 1)).valid()) << i;
  }
}

TEST(Smooth, BandsStaySealedAtAnyThreadCount) {
  const auto grid = integer_noise<std::uint8_t>(30, 30, 4, 33);
  const Bands bands = isobands(Context::cpu(), grid.raster(), even_levels(0, 1, 6));
  std::vector<std::uint8_t> corners(bands.coords.size());
  std::ranges::transform(bands.coords, corners.begin(), [](const Point<double>& p) {
    return (p.x == 0 || p.x == 29) && (p.y == 0 || p.y == 29) ? 2 : 0;
  });
  const Polygons round = smooth(Context::cpu(), bands, 0.4, {.pinned = corners});
  EXPECT_GT(round.coords.size(), 2 * bands.coords.size());
  EXPECT_TRUE(is_sealed(round, 29 * 29, 4 * 29));
  EXPECT_TRUE(
      same_bytes(smooth(Context::cpu(1), bands, 0.4, {.pinned = corners}).coords, round.coords));
}

TEST(Smooth, LinesKeepTheirEndsAndJunctions) {
  const Ring coords{{0, 0}, {4, 0}, {4, 4}, {8, 4}, {4, 4}, {0, 8}};
  const std::vector<std::int64_t> offsets{0, 4, 4, 6};
  const Polylines round = smooth(Context::cpu(), LinesView(coords, offsets), 1);
  ASSERT_EQ(round.size(), 3);
  EXPECT_TRUE(round.coords[0] == coords[0] && round.coords[round.offsets[1] - 1] == coords[3]);
  EXPECT_EQ(std::ranges::count(round.coords, Point<double>{4, 4}), 2);
  EXPECT_FALSE(has_vertex(round.coords, {4, 0}));
  EXPECT_TRUE(
      refuses([&] { return smooth(Context::cpu(), LinesView(coords, offsets), -1); }, "tolerance"));
}

TEST(Smooth, HeightsFollowTheCurve) {
  const Ring coords{{0, 0}, {4, 0}, {4, 4}};
  const std::vector<std::int64_t> offsets{0, 3};
  const Ring zm{{7, 0}, {7, 4}, {7, 8}};
  const MeasuredLines round = smooth_measured(Context::cpu(), LinesView(coords, offsets), zm, 1);
  ASSERT_GT(round.zm.size(), 3);
  for (std::size_t i = 0; i < round.zm.size(); ++i) {
    EXPECT_EQ(round.zm[i].x, 7);
    EXPECT_NEAR(round.zm[i].y, round.coords[i].x + round.coords[i].y, 1e-14);
  }
  EXPECT_TRUE(
      refuses([&] { return smooth_measured(Context::cpu(), LinesView(coords, offsets), {}, 1); },
              "0 pairs"));
}

TEST(Smooth, TakesEachRasterOfAStackAlone) {
  const auto grid = hills<float>(2 * 30, 30, 1);
  Raster first = grid.raster();
  first.rows = 30;
  const std::vector levels{30.0, 50.0};
  const Context context = Context::cpu();
  const StackLines together = smooth(context, isolines(context, RasterStack(first, 2), levels), 1);
  const Lines alone = smooth(context, isolines(context, first, levels), 1);
  EXPECT_TRUE(same_bytes(std::span(together.coords).first(alone.coords.size()), alone.coords));
}

}  // namespace
}  // namespace transect::test
