#include <algorithm>
#include <limits>
#include <thread>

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

SUITE_ON_EVERY_BACKEND(Joins);
SUITE_ON_EVERY_BACKEND(PolygonQueries);

using Floats = std::vector<Segment<float>>;

/// Every pair, through the row-by-row call, which is checked against the oracle elsewhere.
template <class T>
MatchesWith<Intersection<T>> brute_join(const Scene<T>& scene, RelationMask mask, bool self) {
  std::vector<Match> pairs;
  std::vector<Intersection<T>> records;
  const auto& queries = self ? scene.walls : scene.queries;
  for (std::uint32_t query = 0; query < queries.size(); ++query) {
    const std::vector<Segment<T>> copies(scene.walls.size(), queries[query]);
    const auto row = Runner::plainest().intersect<T>(copies, scene.walls);
    for (std::uint32_t wall = self ? query + 1 : 0; wall < row.size(); ++wall) {
      if (!mask.contains(row[wall].relation)) continue;
      pairs.push_back({query, wall});
      records.push_back(row[wall]);
    }
  }
  return {{buffer_of(pairs), queries.size()}, buffer_of(records)};
}

template <class T>
void check_joins(const Runner& runner, const Scene<T>& scene, RelationMask mask, bool self = true) {
  const WallsOn<T> walls(runner, scene.walls);
  const auto between = brute_join(scene, mask, false);
  EXPECT_TRUE(same_bytes(walls.join(scene.queries, {mask, true}), between));
  EXPECT_EQ(walls.count(scene.queries, mask), between.pairs.size());
  if (!self) return;
  const auto within = brute_join(scene, mask, true);
  EXPECT_TRUE(same_bytes(walls.self_join({mask, true}), within));
  EXPECT_EQ(walls.self_count(mask), within.pairs.size());
}

TEST_P(Joins, AwkwardScenesAgreeWithBruteForce) {
  for (const Family family : valid_families()) {
    for (int seed = 0; seed < scaled_count(2); ++seed) {
      SCOPED_TRACE(testing::Message()
                   << "family " << static_cast<int>(family) << ", seed " << seed);
      const RelationMask mask = seed % 2 == 0 ? relations::meet : relations::classic;
      check_joins(runner(), awkward_scene<float>(family, 70 - seed % 2 * 60, seed), mask);
      check_joins(runner(), awkward_scene<double>(family, 10 + seed % 2 * 60, seed), mask);
    }
  }
}

TEST_P(Joins, Float64BeyondTheReachOfFloat32LosesNoPair) {
  check_joins(runner(), distant_scene(1), relations::meet, false);
  const Scene<double> scene = grazing_scene(2);
  for_each_stretch_past_float32([&](const auto& stretched) {
    check_joins<double>(runner(), {stretched(scene.walls), stretched(scene.queries)},
                        relations::meet, false);
  });
}

TEST_P(Joins, AnUnevenTreeLosesNoPair) {
  const auto check = [&]<class T>(const std::vector<Segment<T>>& walls) {
    Scene<T> scene{walls, {}};
    for (std::size_t i = 0; i < walls.size(); i += 30) scene.queries.push_back(walls[i]);
    check_joins(runner(), scene, relations::meet, false);
    // Each wall meets itself, and the other pairs come in both orders.
    const WallsOn<T> index(runner(), walls);
    EXPECT_EQ(index.count(walls), 2 * index.self_count() + walls.size());
  };
  check(uneven_walls<float>(1));
  check(uneven_walls<double>(2));
}

TEST_P(Joins, CopiesOfOneWallAreCountedWithoutListingThem) {
  const std::uint64_t copies = 100'000;
  const WallsOn<float> walls(runner(), Floats(copies, {{0, 0}, {1, 2}}));
  EXPECT_EQ(walls.self_count(), copies * (copies - 1) / 2);
  const auto page = walls.self_join({.page = {.first = copies - 3}});
  EXPECT_TRUE(same_bytes(page.pairs,
                         std::vector<Match>{{99'997, 99'998}, {99'997, 99'999}, {99'998, 99'999}}));
}

TEST_P(Joins, PagesAreTheLongestRunsOfWholeQueriesWithinTheLimit) {
  Scene<float> scene = awkward_scene<float>(Family::lattice, 200, 1);
  scene.queries.insert(scene.queries.begin() + 9, 700, {{9, 9}, {9, 8}});
  const WallsOn<float> walls(runner(), scene.walls);
  const auto whole = walls.join(scene.queries, {.intersections = true});
  const auto before = [&](std::size_t query) -> std::size_t {
    return std::ranges::lower_bound(whole.pairs, query, {}, &Match::query) - whole.pairs.begin();
  };
  for (const std::size_t limit : {0, 150, 3000}) {
    for (Page page{.limit = limit}; page.first < scene.queries.size();) {
      const auto part = walls.join(scene.queries, {.intersections = true, .page = page});
      const std::size_t first = before(page.first);
      std::size_t next = page.first + 1;
      while (next < scene.queries.size() && before(next + 1) - first <= limit) ++next;
      ASSERT_EQ(part.next, next) << "limit " << limit << ", first " << page.first;
      const std::size_t count = before(next) - first;
      ASSERT_TRUE(same_bytes(part.pairs, std::span(whole.pairs).subspan(first, count)));
      ASSERT_TRUE(same_bytes(part.records, std::span(whole.records).subspan(first, count)));
      page.first = next + (limit == 0 ? 20 : 0);
    }
  }
}

TEST_P(Joins, RealLevelsHaveTheKnownCounts) {
  REQUIRE_SHARED_DATA();
  for (const auto& [level, count] : {std::pair{"e1m1-lines", 1183U}, {"e1m5-lines", 10'419U}}) {
    const WallsOn<float> walls(runner(), read_level<float>(level));
    EXPECT_EQ(walls.self_join().pairs.size(), count);
    EXPECT_EQ(walls.self_count(relations::touch), count);
  }
}

TEST_P(Joins, ThreadsShareOneIndex) {
  Random random(1);
  const Floats segments = scattered<float>(random, 2000, 0.02);
  const WallsOn<float> walls(runner(), segments);
  const auto pairs = walls.self_join();
  const auto hits = walls.raycast(segments);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      EXPECT_TRUE(same_bytes(walls.self_join(), pairs));
      EXPECT_TRUE(same_bytes(walls.raycast(segments), hits));
    });
  }
}

TEST_P(Joins, EmptySetsMeetNothing) {
  const Floats one{{{0, 0}, {1, 1}}};
  const auto nothing = WallsOn<float>(runner(), Floats{}).join(one, {.intersections = true});
  EXPECT_TRUE(nothing.pairs.empty());
  EXPECT_EQ(nothing.next, 1U);
  EXPECT_EQ(WallsOn<float>(runner(), one).count(Floats{}), 0U);
  EXPECT_EQ(WallsOn<float>(runner(), one).self_count(), 0U);
}

TEST_P(Joins, BadInputIsRefused) {
  Floats segments(20'000, {{0, 0}, {1, 1}});
  const WallsOn<float> walls(runner(), std::span(segments).first(1));
  EXPECT_TRUE(refuses([&] { return walls.count(segments, Relation::disjoint); }, "disjoint"));
  EXPECT_TRUE(refuses([&] { return walls.self_join({.page = {.first = 2}}); }, "query 2 of 1"));
  segments[19'000].end.x = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(refuses([&] { return walls.join(segments); }, "segment 19000 "));
}

template <class T>
void check_clips(const Runner& runner, Family family) {
  const auto batch = Shapes<T>(family, 1).clips(40, 100);
  const ConvexPolygons<T> polygons = batch.polygons();
  std::vector<Match> pairs;
  std::vector<Clip<T>> records;
  for (std::uint32_t i = 0; i < batch.segments.size(); ++i) {
    for (std::uint32_t polygon = 0; polygon < polygons.size(); ++polygon) {
      const auto one =
          Runner::plainest().clip<T>(std::span(&batch.segments[i], 1), polygons, {&polygon, 1});
      if (one[0].status != ClipStatus::hit) continue;
      pairs.push_back({i, polygon});
      records.push_back(one[0]);
    }
  }
  const auto found = clip_all<T>(runner, batch.segments, polygons);
  EXPECT_TRUE(same_bytes(found.pairs, pairs));
  EXPECT_TRUE(same_bytes(found.records, records));
}

TEST_P(PolygonQueries, EveryHitIsClippedAsOneAloneIs) {
  for (const Family family : valid_families()) {
    SCOPED_TRACE(testing::Message() << "family " << static_cast<int>(family));
    check_clips<float>(runner(), family);
    check_clips<double>(runner(), family);
  }
}

}  // namespace
}  // namespace transect::test
