#include <algorithm>
#include <cmath>
#include <limits>

#include "oracle/segments.hpp"
#include "support/awkward_rings.hpp"
#include "support/backend_test.hpp"
#include "support/query_runner.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/scenes.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Rays);

using Floats = std::vector<Segment<float>>;

template <class T>
void expect_oracle_hits(const Scene<T>& scene, const RayOptions<T>& options,
                        const Buffer<RayHit<T>>& hits) {
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const oracle::RayAnswer right =
        options.start.empty()
            ? oracle::raycast(scene.queries[i], scene.walls)
            : oracle::raycast(scene.queries[i], scene.walls, options.start[i], options.ignore[i]);
    ASSERT_EQ(hits[i].wall, right.wall) << "ray " << i;
    ASSERT_EQ(hits[i].side, right.side) << "ray " << i;
    ASSERT_TRUE(right.t.allows(hits[i].t)) << "ray " << i << ": " << hits[i].t;
  }
}

/// The oracle is slow, so it checks the CPU, and the others must give the CPU's bytes.
template <class T>
void check_scene(const Runner& runner, bool ask_oracle, const Scene<T>& scene) {
  const WallsOn<T> walls(runner, scene.walls);
  const WallsOn<T> plain(Runner::plainest(), scene.walls);
  const Buffer<RayHit<T>> first = plain.raycast(scene.queries);
  std::vector<T> start;
  std::vector<std::int32_t> ignore;
  for (const RayHit<T>& hit : first) {
    const T own = hit.t > 0x1p-100 ? hit.t : 0;
    const T choices[] = {0, own, own, 0.25, 0.5, 1};
    start.push_back(choices[start.size() % 6]);
    ignore.push_back(ignore.size() % 4 < 2 ? hit.wall : -1);
  }
  for (const RayOptions<T>& options : {RayOptions<T>{}, RayOptions<T>{start, ignore}}) {
    const Buffer<RayHit<T>> hits = walls.raycast(scene.queries, options);
    EXPECT_TRUE(same_bytes(hits, plain.raycast(scene.queries, options)));
    if (ask_oracle) expect_oracle_hits(scene, options, hits);
    EXPECT_TRUE(std::ranges::equal(walls.any_hit(scene.queries, options), hits, {}, {},
                                   [](const RayHit<T>& hit) { return hit.wall >= 0 ? 1 : 0; }));
  }
}

TEST_P(Rays, AwkwardScenesAgreeWithRationalArithmetic) {
  const bool ask_oracle = GetParam().processor == Processor::cpu;
  for (const Family family : valid_families()) {
    for (int seed = 0; seed < scaled_count(6); ++seed) {
      SCOPED_TRACE(testing::Message()
                   << "family " << static_cast<int>(family) << ", seed " << seed);
      const std::size_t count = seed % 6 == 0 ? 40 : 4 + seed % 6;
      check_scene(runner(), ask_oracle, awkward_scene<float>(family, count, seed));
      check_scene(runner(), ask_oracle, awkward_scene<double>(family, count, seed));
    }
  }
}

TEST_P(Rays, Float64BeyondTheReachOfFloat32LosesNoHit) {
  const bool ask_oracle = GetParam().processor == Processor::cpu;
  check_scene(runner(), ask_oracle, distant_scene(1));
  const Scene<double> scene = grazing_scene(2);
  for_each_stretch_past_float32([&](const auto& stretched) {
    check_scene<double>(runner(), false, {stretched(scene.walls), stretched(scene.queries)});
  });
}

TEST_P(Rays, AnUnevenTreeLosesNoHit) {
  const auto check = [&]<class T>(const std::vector<Segment<T>>& walls) {
    Scene<T> scene{walls, {}};
    for (std::size_t i = 0; i + 150 < walls.size(); i += 150) {
      scene.queries.push_back({{walls[i].start.y, walls[i].start.x}, walls[i + 150].end});
    }
    check_scene(runner(), GetParam().processor == Processor::cpu, scene);
  };
  check(uneven_walls<float>(1));
  check(uneven_walls<double>(2));
}

TEST_P(Rays, WallsThatCrossAlmostOnTheRayAreOrderedExactly) {
  Random random(3);
  Scene<double> scene;
  for (int i = 0; i < 30; ++i) {
    // Every wall passes through (1/3, 1/3) exactly, and the rays within a rounding of it.
    const double x = random.integer(1, 1 << 20);
    const double y = random.integer(1, 1 << 20);
    scene.walls.push_back({{1 - 2 * x, 1 + 2 * y}, {x, -y}});
    scene.queries.push_back({{-x, -x}, {y, i % 3 == 0 ? y : std::nextafter(y, i % 2 * 1e9)}});
  }
  check_scene(runner(), true, scene);
}

TEST_P(Rays, RayThroughSharedCornerHitsTheLowerWall) {
  const WallsOn<float> walls(runner(), Floats{{{4, 0}, {2, 2}}, {{2, 2}, {0, 4}}});
  const auto hits = walls.raycast(Floats{{{0, 0}, {4, 4}}, {{4, 4}, {0, 0}}, {{9, 9}, {3, 3}}});
  EXPECT_EQ(hits[0].wall, 0);
  EXPECT_EQ(hits[0].t, 0.5);
  EXPECT_EQ(hits[0].side, Side::left);
  EXPECT_EQ(hits[1].wall, 0);
  EXPECT_EQ(hits[1].side, Side::right);
  EXPECT_EQ(hits[2].wall, -1);
  EXPECT_TRUE(std::isnan(hits[2].t));
}

TEST_P(Rays, AHitAtTheEndDoesNotReachAWallJustBeyond) {
  const Floats pair{{{1.00002, -1}, {1.00002, 1}}, {{1, -1}, {1, 1}}};
  const auto hits = WallsOn<float>(runner(), pair).raycast(Floats{{{0, 0}, {1, 0}}});
  EXPECT_EQ(hits[0].wall, 1);
  EXPECT_EQ(hits[0].t, 1);
}

TEST_P(Rays, IgnoringOneOfManyCopiesHitsTheNext) {
  const WallsOn<float> walls(runner(), Floats(100, {{1, -1}, {1, 1}}));
  const std::vector<std::int32_t> ignore{0, 1, -1};
  const auto hits = walls.raycast(Floats(3, {{0, 0}, {2, 0}}), {.ignore = ignore});
  EXPECT_EQ(hits[0].wall, 1);
  EXPECT_EQ(hits[1].wall, 0);
  EXPECT_EQ(hits[2].wall, 0);
}

template <class T>
void expect_no_escape(const Runner& runner, std::size_t count) {
  Random random(4);
  const auto ring = blob(random, 500, {1000.1, -77.7}, 30);
  const auto narrow = [](Point<double> p) {
    return Point<T>{static_cast<T>(p.x), static_cast<T>(p.y)};
  };
  std::vector<Segment<T>> edges;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    edges.push_back({narrow(ring[i - 1]), narrow(ring[i])});
  }
  std::vector<Segment<T>> rays(count);
  for (Segment<T>& ray : rays) {
    const Point<T> from = narrow({1000.1 + random.real(-9, 9), -77.7 + random.real(-9, 9)});
    const Point<T> corner = edges[random.index(edges.size())].start;
    const T reach = random.one_in(4) ? 0 : static_cast<T>(random.real(20, 30));
    ray = {from, {corner.x + reach * (corner.x - from.x), corner.y + reach * (corner.y - from.y)}};
  }
  // A ray that slipped out would next meet the ring from outside, which is on the walls' right.
  const auto hits = WallsOn<T>(runner, edges).raycast(rays);
  EXPECT_EQ(std::ranges::count(hits, Side::left, &RayHit<T>::side), count);
}

TEST_P(Rays, NoneEscapesARingAtItsCorners) {
#ifdef NDEBUG
  const std::size_t count = GetParam().processor == Processor::twin ? 100'000 : 10'000'000;
#else
  const std::size_t count = 10'000;
#endif
  expect_no_escape<float>(runner(), count);
  expect_no_escape<double>(runner(), count);
}

template <class T>
void expect_known_rays(const Runner& runner) {
  const std::vector<CaseRow> rows = read_cases("cases/e1m1-rays.csv");
  ASSERT_EQ(rows.size(), 1000U);
  std::vector<Segment<T>> rays(rows.size());
  std::ranges::transform(rows, rays.begin(), [](const CaseRow& row) { return row.segment<T>(0); });
  const auto hits = WallsOn<T>(runner, read_level<T>("e1m1-walls")).raycast(rays);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double t = rows[i].number(5);
    EXPECT_EQ(hits[i].wall, rows[i].number(4)) << rows[i].text;
    EXPECT_TRUE((oracle::Parameter{t, t == 0 || t == 1, true}.allows(hits[i].t))) << rows[i].text;
  }
}

TEST_P(Rays, KnownAnswersHold) {
  REQUIRE_SHARED_DATA();
  expect_known_rays<float>(runner());
  expect_known_rays<double>(runner());
}

TEST_P(Rays, VisibilityOfRealLevelsHasTheKnownCounts) {
  REQUIRE_SHARED_DATA();
  for (const auto& [level, visible] : {std::pair{"e1m1", 5082}, std::pair{"e1m5", 4572}}) {
    std::vector<Point<double>> points;
    for (const CaseRow& row : read_cases("data/levels/" + std::string(level) + "-points.csv")) {
      points.push_back({row.number(0), row.number(1)});
    }
    const WallsOn<double> walls(runner(), read_level<double>(std::string(level) + "-walls"));
    const BitMatrix<> matrix = walls.visibility(points);
    int count = 0;
    for (std::size_t a = 0; a < points.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) count += matrix(a, b) ? 1 : 0;
    }
    EXPECT_EQ(count, visible) << level;
  }
}

TEST_P(Rays, VisibilityIsWhereNoRayIsBlocked) {
  Random random(5);
  const Floats segments = scattered<float>(random, 60, 0.1);
  const WallsOn<float> walls(runner(), segments);
  for (const std::size_t count : {1, 2, 64, 67}) {
    std::vector<Point<float>> points{segments[0].start};
    for (const auto& far : scattered<float>(random, count - 1, 0)) points.push_back(far.start);
    Floats rays;
    for (std::size_t i = 0; i < count * count; ++i) {
      rays.push_back({points[i / count], points[i % count]});
    }
    const Buffer<std::uint8_t> blocked = walls.any_hit(rays);
    std::vector<std::uint64_t> words(count * ((count + 63) / 64));
    for (std::size_t i = 0; i < count * count; ++i) {
      words[i / count * ((count + 63) / 64) + i % count / 64] |= std::uint64_t{1U - blocked[i]}
                                                                 << i % count % 64;
    }
    EXPECT_TRUE(same_bytes(walls.visibility(points).words, words)) << count;
    const BitMatrix<> top = walls.visibility(std::span(points).first(count / 2), points);
    words.resize(count / 2 * top.row_words());
    EXPECT_TRUE(same_bytes(top.words, words)) << count;
  }
}

TEST_P(Rays, LargeHostInputGoesThroughASmallBudget) {
  if (GetParam().memory == Memory::device) GTEST_SKIP() << "the input would not fit";
  Random random(6);
  const Floats segments = scattered<float>(random, 50, 0.1);
  const Floats rays = scattered<float>(random, 9000, 0.5);
  const std::vector<float> start(rays.size(), 0.25);
  const std::vector<std::int32_t> ignore(rays.size(), 7);
  const WallsOn<float> walls(make_runner({.device_memory = 200'000}), segments);
  const WallsOn<float> plain(Runner::plainest(), segments);
  EXPECT_TRUE(
      same_bytes(walls.raycast(rays, {start, ignore}), plain.raycast(rays, {start, ignore})));
  std::vector<Point<float>> points(rays.size());
  std::ranges::transform(rays, points.begin(), &Segment<float>::start);
  const auto few = std::span(points).first(2);
  EXPECT_TRUE(same_bytes(walls.visibility(std::span(points).first(6000), few).words,
                         plain.visibility(std::span(points).first(6000), few).words));
}

TEST_P(Rays, WithoutWallsEveryRayMisses) {
  const WallsOn<float> walls(runner(), Floats{});
  EXPECT_EQ(walls.raycast(Floats{{{0, 0}, {1, 1}}})[0].wall, -1);
  EXPECT_TRUE(walls.raycast(Floats{}).empty());
  EXPECT_EQ(walls.visibility(std::vector<Point<float>>(3)).words[2], 7U);
  EXPECT_TRUE(walls.visibility(std::vector<Point<float>>{}).words.empty());
}

TEST_P(Rays, BadInputIsRefusedByNumber) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const Floats good(5, {{0, 0}, {1, 1}});
  Floats bad = good;
  bad[2].end.y = bad[4].start.x = nan;
  EXPECT_TRUE(refuses([&] { return WallsOn<float>(runner(), bad); }, "wall 2 "));
  const WallsOn<float> walls(runner(), good);
  EXPECT_TRUE(refuses([&] { return walls.raycast(bad); }, "ray 2 "));
  for (const float start : {nan, -0.5F, 1.5F}) {
    const std::vector<float> starts{0, 0, 0, start, 1};
    EXPECT_TRUE(refuses([&] { return walls.any_hit(good, {.start = starts}); }, "ray 3 "));
  }
  const std::vector<std::int32_t> ignore(4);
  EXPECT_TRUE(refuses([&] { return walls.raycast(good, {.ignore = ignore}); }, "mismatched"));
  EXPECT_TRUE(
      refuses([&] { return walls.visibility(std::vector{good[0].end, bad[2].end}); }, "point 1 "));
  EXPECT_TRUE(
      refuses([&] { return walls.visibility(std::vector<Point<float>>(600'000)); }, "2^38"));
}

}  // namespace
}  // namespace transect::test
