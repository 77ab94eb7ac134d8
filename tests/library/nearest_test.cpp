#include <algorithm>
#include <cmath>
#include <limits>

#include "oracle/distances.hpp"
#include "support/awkward_rings.hpp"
#include "support/backend_test.hpp"
#include "support/query_runner.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/scenes.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Nearest);
SUITE_ON_EVERY_BACKEND(Within);

template <class T>
void expect_nearest(const std::vector<Segment<T>>& walls, Point<T> point, double limit,
                    const NearestWall<T>& found) {
  constexpr double allowed = sizeof(T) == 4 ? 1e-5 : 1e-12;
  std::vector<oracle::Rational> squares;
  squares.reserve(walls.size());
  for (const Segment<T>& wall : walls)
    squares.push_back(squared_distance(oracle::exact(wall), oracle::exact(point)));
  const oracle::Rational least = std::ranges::min(squares);
  const auto is_within = [&](const oracle::Rational& square) {
    return std::isinf(limit) || square <= oracle::Rational(limit) * limit;
  };
  ASSERT_EQ(found.wall >= 0, is_within(least));
  if (found.wall < 0) {
    ASSERT_TRUE(std::isnan(found.distance));
    return;
  }
  ASSERT_TRUE(is_within(squares[found.wall]));
  const double truth = oracle::root(least);
  ASSERT_EQ(found.distance == 0, least == 0);
  if (truth > std::numeric_limits<T>::max()) return;
  const double error = allowed * truth + std::numeric_limits<T>::denorm_min();
  ASSERT_NEAR(found.distance, truth, error);
  ASSERT_NEAR(oracle::root(squares[found.wall]), truth, 2 * error);
  const oracle::ExactSegment wall = oracle::exact(walls[found.wall]);
  const oracle::Rational t = foot(wall, oracle::exact(point));
  ASSERT_NEAR(found.t, t.get_d(), allowed);
  if (t != 0 && t != 1) return;
  ASSERT_TRUE(oracle::exact(found.point) == wall.at(t));
  for (std::int32_t lower = 0; lower < found.wall; ++lower) {
    const oracle::ExactSegment other = oracle::exact(walls[lower]);
    const bool shares_corner = other.start == wall.at(t) || other.end == wall.at(t);
    ASSERT_FALSE(shares_corner && squares[lower] == squares[found.wall]) << "wall " << lower;
  }
}

template <class T>
void check_nearest(const Runner& runner, bool ask_oracle, const Scene<T>& scene) {
  const std::vector<Point<T>> points = starts_of(scene.queries);
  const WallsOn<T> walls(runner, scene.walls);
  const WallsOn<T> plain(Runner::plainest(), scene.walls);
  const double own = std::max<double>(plain.nearest(points)[0].distance, 0x1p-199);
  for (const double limit : {HUGE_VAL, 0.0, 2.0, own, std::nextafter(own, 0)}) {
    const Buffer<NearestWall<T>> found = walls.nearest(points, limit);
    EXPECT_TRUE(same_bytes(found, plain.nearest(points, limit)));
    for (std::size_t i = 0; ask_oracle && i < points.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "point " << i << ", limit " << limit);
      ASSERT_NO_FATAL_FAILURE(expect_nearest(scene.walls, points[i], limit, found[i]));
    }
  }
}

/// Calls `check(scene)` for awkward scenes in both precisions.
template <class Check>
void for_each_small_scene(const Check& check) {
  for (const Family family : valid_families()) {
    for (int seed = 0; seed < scaled_count(3); ++seed) {
      SCOPED_TRACE(testing::Message()
                   << "family " << static_cast<int>(family) << ", seed " << seed);
      check(awkward_scene<float>(family, seed % 3 == 0 ? 16 : 4, seed));
      check(awkward_scene<double>(family, seed % 3 == 0 ? 16 : 4, seed));
    }
  }
  check(lattice_scene<float>(1, 20, 60));
  check(lattice_scene<double>(2, 20, 60));
}

TEST_P(Nearest, AwkwardScenesAgreeWithRationalArithmetic) {
  for_each_small_scene([&](const auto& scene) {
    check_nearest(runner(), GetParam().processor == Processor::cpu, scene);
  });
}

TEST_P(Nearest, AnUnevenTreeLosesNoWall) {
  const auto check = [&]<class T>(const std::vector<Segment<T>>& walls) {
    Scene<T> scene{walls, {}};
    for (std::size_t i = 0; i < walls.size(); i += 250)
      scene.queries.push_back({{walls[i].start.y, walls[i].start.x}, {}});
    check_nearest(runner(), GetParam().processor == Processor::cpu, scene);
  };
  check(uneven_walls<float>(1));
  check(uneven_walls<double>(2));
}

TEST_P(Nearest, GivesThePlaceOnTheWallAndNothingWithoutWalls) {
  const std::vector<Segment<double>> wall{{{0, 0}, {8, 0}}};
  const std::vector<Point<double>> points{{2, 3}};
  const NearestWall<double> found = WallsOn<double>(runner(), wall).nearest(points)[0];
  EXPECT_EQ(found.distance, 3);
  EXPECT_EQ(found.t, 0.25);
  EXPECT_TRUE(found.point == (Point<double>{2, 0}));
  EXPECT_EQ(WallsOn<double>(runner(), {}).nearest(points)[0].wall, -1);
}

TEST_P(Nearest, RefusesABadLimitOrPointByName) {
  const WallsOn<double> walls(runner(), lattice_scene<double>(1, 9, 0).walls);
  const std::vector<Point<double>> points{{0, 0}, {NAN, 0}};
  for (const double bad : {-1.0, std::nan(""), 1e-300}) {
    EXPECT_TRUE(refuses([&] { return walls.nearest({}, bad); }, "maximum distance"));
    EXPECT_TRUE(refuses([&] { return walls.within(points, bad); }, "the distance"));
  }
  EXPECT_TRUE(refuses([&] { return walls.nearest(points); }, "point 1"));
  EXPECT_TRUE(refuses([&] { return walls.within(points, 1); }, "point 1"));
}

template <class T>
void check_within(const Runner& runner, const Scene<T>& scene) {
  const WallsOn<T> walls(runner, scene.walls);
  const auto check = [&](const auto& queries) {
    std::vector<oracle::Rational> squares;
    for (const auto& query : queries) {
      for (const Segment<T>& wall : scene.walls)
        squares.push_back(squared_distance(oracle::exact(wall), oracle::exact(query)));
    }
    const double own = std::max(oracle::root(squares[1]), 0x1p-199);
    for (const double limit :
         {0.0, 2.0, own, std::nextafter(own, 0), std::nextafter(own, HUGE_VAL), 1e300}) {
      std::vector<Match> expected;
      const oracle::Rational most = oracle::Rational(limit) * limit;
      const auto count = static_cast<std::uint32_t>(scene.walls.size());
      for (std::uint32_t i = 0; i < squares.size(); ++i) {
        if (squares[i] <= most) expected.push_back({i / count, i % count});
      }
      ASSERT_TRUE(same_bytes(walls.within(queries, limit).pairs, expected)) << "limit " << limit;
    }
  };
  check(starts_of(scene.queries));
  check(scene.queries);
}

TEST_P(Within, AwkwardScenesAgreeWithRationalArithmetic) {
  for_each_small_scene([&](const auto& scene) { check_within(runner(), scene); });
}

TEST_P(Within, PagesAddUpToTheWhole) {
  const Scene<float> scene = lattice_scene<float>(3, 500, 700, 60);
  const WallsOn<float> walls(runner(), scene.walls);
  std::vector<Match> all;
  for (Page page{.limit = 900}; page.first < scene.queries.size();) {
    const Matches<> part = walls.within(scene.queries, 1.5, page);
    EXPECT_LE(part.pairs.size(), page.limit);
    all.insert(all.end(), part.pairs.begin(), part.pairs.end());
    page.first = part.next;
  }
  EXPECT_GT(all.size(), 3000);
  EXPECT_TRUE(same_bytes(
      all, WallsOn<float>(Runner::plainest(), scene.walls).within(scene.queries, 1.5).pairs));
}

}  // namespace
}  // namespace transect::test
