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

SUITE_ON_EVERY_BACKEND(Sweeps);

template <class T>
struct Disc {
  Segment<T> ray;
  T radius;
  T start;
  std::int32_t ignore;
};

/// It hits if and only if it should; at t it touches its wall, and until then it has entered none.
template <class T>
void expect_true_sweep(const std::vector<Segment<T>>& walls, const Disc<T>& disc,
                       const SweepHit<T>& hit) {
  constexpr double allowed = sizeof(T) == 4 ? 1e-6 : 1e-12;
  const oracle::ExactSegment path = oracle::exact(disc.ray, disc.start);
  const double radius = disc.radius;
  const oracle::Rational most = oracle::Rational(radius) * radius;
  bool hits = false;
  bool starts_in_contact = false;
  for (std::int32_t i = 0; i < std::ssize(walls); ++i) {
    if (i == disc.ignore) continue;
    hits |= squared_distance(oracle::exact(walls[i]), path) <= most;
    starts_in_contact |= squared_distance(oracle::exact(walls[i]), path.start) <= most;
  }
  ASSERT_EQ(hit.wall >= 0, hits);
  if (!hits) {
    ASSERT_TRUE(std::isnan(hit.t) && std::isnan(hit.normal.x));
    return;
  }
  ASSERT_NE(hit.wall, disc.ignore);
  ASSERT_TRUE(hit.t >= disc.start && hit.t <= 1) << hit.t;
  ASSERT_NEAR(std::hypot(hit.normal.x, hit.normal.y), 1, allowed);
  const oracle::ExactSegment wall = oracle::exact(walls[hit.wall]);
  ASSERT_LE(squared_distance(wall, path), most);
  if (starts_in_contact) {
    ASSERT_EQ(hit.t, disc.start);
    return;
  }

  const oracle::ExactSegment ray = oracle::exact(disc.ray);
  const oracle::Vector centre = ray.at(static_cast<double>(hit.t));
  const double length = oracle::root(dot(ray.end - ray.start, ray.end - ray.start));
  const double error =
      allowed * (radius + hit.t * length) + length * std::numeric_limits<T>::denorm_min();
  ASSERT_NEAR(oracle::root(squared_distance(wall, centre)), radius, error);
  const oracle::Vector away = centre - wall.at(foot(wall, centre));
  ASSERT_NEAR(away.x.get_d(), radius * hit.normal.x, 4 * error);
  ASSERT_NEAR(away.y.get_d(), radius * hit.normal.y, 4 * error);
  for (std::int32_t i = 0; i < std::ssize(walls); ++i) {
    if (i == disc.ignore) continue;
    ASSERT_GE(oracle::root(squared_distance(oracle::exact(walls[i]), {path.start, centre})),
              radius - error)
        << "wall " << i;
  }
}

/// Radii are lattice lengths, or graze a wall within an ulp.
template <class T>
void check_sweeps(const Runner& runner, bool ask_oracle, const Scene<T>& scene) {
  std::vector<T> radii;
  std::vector<T> start;
  std::vector<std::int32_t> ignore;
  Random random(scene.queries.size());
  for (const Segment<T>& ray : scene.queries) {
    const T starts[] = {0, 0, 0, 0.25, 0.1, 1};
    start.push_back(starts[random.index(6)]);
    oracle::Rational least = -1;
    for (const Segment<T>& wall : scene.walls) {
      const oracle::Rational square =
          squared_distance(oracle::exact(wall), oracle::exact(ray, start.back()));
      if (square > 0 && (least < 0 || square < least)) least = square;
    }
    const T grazing =
        least < 0
            ? 1
            : static_cast<T>(std::clamp(oracle::root(least), sizeof(T) == 4 ? 0x1p-140 : 0x1p-199,
                                        sizeof(T) == 4 ? 0x1p126 : 0x1p200));
    const T choices[] = {0,
                         1,
                         0.5,
                         grazing,
                         std::nextafter(grazing, T{0}),
                         std::nextafter(grazing, 2 * grazing),
                         2 * grazing};
    radii.push_back(choices[random.index(7)]);
    ignore.push_back(
        random.index(4) == 0 ? static_cast<std::int32_t>(random.index(scene.walls.size())) : -1);
  }
  const auto hits = WallsOn<T>(runner, scene.walls).sweep(scene.queries, radii, {start, ignore});
  EXPECT_TRUE(same_bytes(
      hits,
      WallsOn<T>(Runner::plainest(), scene.walls).sweep(scene.queries, radii, {start, ignore})));
  for (std::size_t i = 0; ask_oracle && i < hits.size(); ++i) {
    SCOPED_TRACE(testing::Message() << "disc " << i << " in " << sizeof(T) << " bytes");
    ASSERT_NO_FATAL_FAILURE(
        expect_true_sweep(scene.walls, {scene.queries[i], radii[i], start[i], ignore[i]}, hits[i]));
  }
}

TEST_P(Sweeps, AwkwardScenesAgreeWithRationalArithmetic) {
  const bool ask_oracle = GetParam().processor == Processor::cpu;
  for (const Family family : valid_families()) {
    for (int seed = 0; seed < scaled_count(12); ++seed) {
      SCOPED_TRACE(testing::Message()
                   << "family " << static_cast<int>(family) << ", seed " << seed);
      const std::size_t count = seed % 12 == 0 ? 16 : 4;
      check_sweeps(runner(), ask_oracle, awkward_scene<float>(family, count, seed));
      check_sweeps(runner(), ask_oracle, awkward_scene<double>(family, count, seed));
    }
  }
}

TEST_P(Sweeps, LatticesAgreeWithRationalArithmetic) {
  const bool ask_oracle = GetParam().processor == Processor::cpu;
  for (int seed = 0; seed < scaled_count(8); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const std::size_t walls = seed % 8 == 0 ? 30 : 2;
    check_sweeps(runner(), ask_oracle, lattice_scene<float>(seed, walls, 150));
    check_sweeps(runner(), ask_oracle, lattice_scene<double>(seed, walls, 150));
  }
}

TEST_P(Sweeps, ADiscAsWideAsADoorTouchesItAndOneAnUlpNarrowerPasses) {
  // The door is 10 wide, and the way through it has the direction (3, 4).
  const std::vector<Segment<double>> posts{{{-4, 3}, {-40, 30}}, {{4, -3}, {40, -30}}};
  const std::vector<Segment<double>> way{{{-30, -40}, {30, 40}}};
  const WallsOn<double> walls(runner(), posts);
  const SweepHit<double> hit = walls.sweep(way, 5)[0];
  EXPECT_EQ(hit.wall, 0);
  EXPECT_EQ(hit.t, 0.5);
  EXPECT_DOUBLE_EQ(hit.normal.x, 0.8);
  EXPECT_DOUBLE_EQ(hit.normal.y, -0.6);
  EXPECT_EQ(walls.sweep(way, std::nextafter(5.0, 0))[0].wall, -1);
  const std::vector<Point<double>> sides{way[0].start, way[0].end};
  EXPECT_FALSE(walls.visibility(sides, 5)(0, 1));
  EXPECT_TRUE(walls.visibility(sides, std::nextafter(5.0, 0))(1, 0));
}

TEST_P(Sweeps, VisibilityWithARadiusAgreesWithSweeps) {
  const Scene<float> scene = lattice_scene<float>(5, 40, 70, 60);
  const std::vector<Point<float>> points = starts_of(scene.queries);
  std::vector<Segment<float>> rays;
  for (const Point<float>& from : points) {
    for (const Point<float>& to : points) rays.push_back({from, to});
  }
  const WallsOn<float> walls(runner(), scene.walls);
  const auto hits = walls.sweep(rays, 1);
  const BitMatrix<> free = walls.visibility(points, 1);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(free(i / points.size(), i % points.size()), hits[i].wall < 0) << i;
  }
}

TEST_P(Sweeps, RefusesABadRadiusByName) {
  const Scene<double> scene = lattice_scene<double>(1, 9, 2);
  const WallsOn<double> walls(runner(), scene.walls);
  for (const double bad : {-1.0, std::nan(""), 1e-300}) {
    EXPECT_TRUE(refuses([&] { return walls.sweep(scene.queries, bad); }, "the radius"));
    EXPECT_TRUE(refuses([&] { return walls.visibility({}, bad); }, "the radius"));
    EXPECT_TRUE(
        refuses([&] { return walls.sweep(scene.queries, std::vector{1.0, bad}); },
                "ray 1 has a coordinate that is NaN, infinite or out of range, or a radius"));
  }
  EXPECT_TRUE(refuses([&] { return walls.sweep(scene.queries, std::vector{1.0}); }, "radii"));
  EXPECT_EQ(walls.sweep(scene.queries, HUGE_VAL)[1].t, 0);
}

}  // namespace
}  // namespace transect::test
