#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "oracle/geos_shape.hpp"
#include "piece_checks.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/scenes.hpp"
#include "support/shared_data.hpp"
#include "transect/transect.hpp"
#include "twin/twin.hpp"

namespace transect::test {
namespace {

using WallList = std::vector<Segment<double>>;
using Eyes = std::vector<Point<double>>;

Pieces regions_seen(const WallList& walls, const Eyes& eyes, const Box& bounds) {
  return Walls(Context::cpu(), walls).visible_from(eyes, bounds);
}

bool is_in_box(const Point<double>& p, const Box& box) {
  return p.x >= box.x0 && p.x <= box.x1 && p.y >= box.y0 && p.y <= box.y1;
}

/// Points all over the bounds, and just beside the region's edges.
Eyes samples_about(const PolygonView& region, const Box& bounds, Random& random) {
  Eyes samples;
  samples.reserve(40);
  for (int i = 0; i < 40; ++i) {
    samples.push_back({random.real(bounds.x0, bounds.x1), random.real(bounds.y0, bounds.y1)});
  }
  const double offset = 1e-8 * (bounds.x1 - bounds.x0);
  for (const RingSpan ring : rings_in(region)) {
    for (std::size_t i = 1; i < ring.size(); i += 1 + random.index(1 + ring.size() / 100)) {
      const Point<double> step{ring[i].x - ring[i - 1].x, ring[i].y - ring[i - 1].y};
      const double t = random.real(0, 1);
      const double aside = offset / std::hypot(step.x, step.y);
      if (aside > 1) continue;  // The end of a beam as thin as a rounding.
      for (const double s : {aside, -aside}) {
        samples.push_back(
            {ring[i - 1].x + t * step.x - s * step.y, ring[i - 1].y + t * step.y + s * step.x});
      }
    }
  }
  return samples;
}

void expect_regions_match_visibility(const WallList& list, const Eyes& eyes, const Box& bounds) {
  const Context context = Context::cpu(1);
  const Walls walls(context, list);
  const Pieces regions = walls.visible_from(eyes, bounds);
  ASSERT_TRUE(std::ranges::is_sorted(regions.source));
  for (const Point<double>& p : regions.coords) ASSERT_TRUE(is_in_box(p, bounds));
  for (const double area : signed_areas(context, regions)) ASSERT_GT(area, 0);
  Random random(1);
  for (std::size_t i = 0; i < eyes.size(); ++i) {
    const PolygonView region = pieces_from(regions, i);
    const Eyes samples = samples_about(region, bounds, random);
    std::vector<int> cover(samples.size());
    for (std::size_t part = 0; part < region.size(); ++part) {
      ASSERT_TRUE(oracle::GeosShape(slice(region, part)).valid()) << "point " << i;
      const auto inside = contains(context, slice(region, part), samples);
      std::ranges::transform(cover, inside, cover.begin(), std::plus());
    }
    const BitMatrix seen = walls.visibility(std::span(eyes).subspan(i, 1), samples);
    for (std::size_t k = 0; k < samples.size(); ++k) {
      ASSERT_EQ(cover[k], seen(0, k) && is_in_box(eyes[i], bounds) && is_in_box(samples[k], bounds))
          << "from " << eyes[i].x << ' ' << eyes[i].y << " to " << samples[k].x << ' '
          << samples[k].y;
    }
  }
}

Eyes random_eyes(Random& random, std::size_t count) {
  Eyes eyes(count);
  for (Point<double>& eye : eyes) eye = {random.real(0, 1), random.real(0, 1)};
  return eyes;
}

TEST(VisibleFrom, AWallCastsAShadowToTheBounds) {
  const Pieces regions = regions_seen({{{2, 1}, {2, 3}}}, {{9, 9}, {1, 2}, {2, 2}}, {0, 0, 6, 4});
  EXPECT_TRUE(std::ranges::equal(regions.source, std::vector{1}));
  EXPECT_TRUE(std::ranges::equal(regions.coords,
                                 Eyes{{0, 0}, {3, 0}, {2, 1}, {2, 3}, {3, 4}, {0, 4}, {0, 0}}));
}

TEST(VisibleFrom, AGapOfNoWidthAndAWallSeenEdgeOnLeaveNoSpike) {
  // From the origin, the ends of the first two walls are in line, and so is all of the third.
  const WallList walls{
      {{1, -4}, {1, 0}}, {{2, 0}, {2, 4}}, {{-1, 1}, {-2, 2}}, {{-3, -1}, {-3, -1}}};
  EXPECT_TRUE(
      std::ranges::equal(regions_seen(walls, {{0, 0}}, {-4, -4, 4, 4}).coords,
                         Eyes{{-4, -4}, {1, -4}, {1, 0}, {2, 0}, {2, 4}, {-4, 4}, {-4, -4}}));
}

TEST(VisibleFrom, MatchesVisibilityOnLattices) {
  Random random(2);
  for (int round = 0; round < 600; ++round) {
    // Tenths are nearly in line where whole numbers are exactly so.
    const double unit = round % 2 == 0 ? 1 : 0.1;
    const auto node = [&] {
      return Point<double>{random.integer(-1, 7) * unit, random.integer(-1, 7) * unit};
    };
    WallList walls(random.index(24));
    for (Segment<double>& wall : walls) wall = {node(), node()};
    Eyes eyes(20);
    std::ranges::generate(eyes, node);
    SCOPED_TRACE(round);
    ASSERT_NO_FATAL_FAILURE(
        expect_regions_match_visibility(walls, eyes, {0, 0, 6 * unit, 6 * unit}));
  }
}

TEST(VisibleFrom, APointARoundingFromACrossedWallStaysOnItsSide) {
  Random random(3);
  const WallList walls = scattered<double>(random, 40, 0.6);
  Eyes eyes;
  for (const auto& [a, b] : walls) {
    for (int i = 0; i < 10; ++i) {
      const double t = random.real(0, 1);
      eyes.push_back({a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)});
    }
  }
  expect_regions_match_visibility(walls, eyes, {0, 0, 1, 1});
}

TEST(VisibleFrom, BundlesOfNearlyEqualWallsStaySealed) {
  Random random(4);
  WallList walls;
  const auto jitter = [&](const Point<double>& p) {
    return Point<double>{p.x + random.integer(-4, 4) * 0x1p-53,
                         p.y + random.integer(-4, 4) * 0x1p-53};
  };
  for (const auto& [a, b] : scattered<double>(random, 6, 0.7)) {
    for (int i = 0; i < 12; ++i) walls.push_back({jitter(a), jitter(b)});
  }
  Eyes eyes = random_eyes(random, 60);
  eyes.insert(eyes.end(), {{0.1, 0.1}, {0.9, 0.5}, {0.9, 0.9}});
  expect_regions_match_visibility(walls, eyes, {0.1, 0.1, 0.9, 0.9});
}

TEST(VisibleFrom, SeesThroughLongFences) {
  Random random(5);
  WallList walls;
  for (int i = 0; i < 600; ++i) {
    walls.push_back({{i / 600.0, 0.5}, {(i + 0.5) / 600, 0.5}});
    if (i % 3 == 0) walls.push_back({{i / 600.0, 0.501}, {(i + 2) / 600.0, 0.502}});
  }
  Eyes eyes = random_eyes(random, 12);
  eyes.insert(eyes.end(), {{0, 0}, {0.5, 0}, {0.5, 0.25}});
  expect_regions_match_visibility(walls, eyes, {0, 0, 1, 1});
}

TEST(VisibleFrom, OnePointAmongWallsWithBillionsOfCrossingsNeedsOnlyThoseNearIt) {
  Random random(6);
  const WallList walls = scattered<double>(random, 100'000, 1);
  expect_regions_match_visibility(walls, {{0.4, 0.6}}, {0, 0, 1, 1});
  EXPECT_EQ(regions_seen(walls, {{0.4, 0.6}}, {-1e9, -1e9, 1e9, 1e9}).size(), 1);
}

TEST(VisibleFrom, GivesTheSameBytesAloneInABatchAndOnAnyThreads) {
  Random random(7);
  const WallList list = scattered<double>(random, 3000, 0.03);
  const Eyes eyes = random_eyes(random, 300);
  const Walls walls(Context::cpu(1), list);
  const Pieces regions = walls.visible_from(eyes, {0, 0, 1, 1});
  const Pieces threaded = regions_seen(list, eyes, {0, 0, 1, 1});
  EXPECT_TRUE(same_bytes(regions.coords, threaded.coords) &&
              same_bytes(regions.source, threaded.source));
  for (std::size_t i = 0; i < 20; ++i) {
    const Pieces alone = walls.visible_from(std::span(eyes).subspan(i, 1), {0, 0, 1, 1});
    EXPECT_TRUE(std::ranges::equal(alone.coords, rings_in(pieces_from(regions, i)).at(0))) << i;
  }
}

TEST(VisibleFrom, TakesFloat32WallsFromTheDevice) {
  const Context card = twin::context({.backend = Backend::cuda});
  const std::vector<Segment<float>> walls{{{2, 1}, {2, 3}}};
  const Pieces regions = Walls(card, upload(card, walls))
                             .visible_from(std::vector<Point<float>>{{1, 2}}, {0, 0, 6, 4});
  EXPECT_TRUE(
      same_bytes(regions.coords, regions_seen({{{2, 1}, {2, 3}}}, {{1, 2}}, {0, 0, 6, 4}).coords));
}

TEST(VisibleFrom, MatchesVisibilityInRealLevels) {
  REQUIRE_SHARED_DATA();
  for (const std::string level : {"e1m1", "e1m5"}) {
    const Eyes eyes = read_level_points(level);
    for (const char* kind : {"-walls", "-lines"}) {
      expect_regions_match_visibility(read_level<double>(level + kind), eyes,
                                      {-4000, -4000, 4000, 4000});
    }
  }
}

TEST(VisibleFrom, RefusesInvalidPointsAndBounds) {
  const auto seen = [](const Eyes& eyes, const Box& bounds) {
    return [=] { return regions_seen({}, eyes, bounds); };
  };
  EXPECT_TRUE(refuses(seen({{0, 0}, {NAN, 0}}, {0, 0, 1, 1}), "point 1 "));
  EXPECT_TRUE(refuses(seen({}, {0, 0, INFINITY, 1}), "bounds"));
  EXPECT_TRUE(refuses(seen({}, {0, 1, 1, 0}), "bounds"));
  EXPECT_EQ(seen({{0, 0}}, {0, 0, 0, 1})().size(), 0);
}

TEST(VisibleFrom, CanBeInterrupted) {
  Random random(8);
  const Walls walls(Context::cpu(), scattered<double>(random, 500, 0.1));
  const Eyes eyes = random_eyes(random, 500);
  const InterruptScope scope([] { return true; });
  const auto for_ever = [&] {
    for (;;) std::ignore = walls.visible_from(eyes, {0, 0, 1, 1});
  };
  EXPECT_THROW(for_ever(), Interrupted);
}

}  // namespace
}  // namespace transect::test
