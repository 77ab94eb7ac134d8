#include <algorithm>
#include <cmath>

#include "bench/query_works.hpp"
#include "support/backend_test.hpp"
#include "support/query_runner.hpp"
#include "support/same_bytes.hpp"
#include "support/scenes.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(SlantedWalls);

/// A tree of so few walls has no wedges, so the indexes of these parts give the right answers.
template <class T>
void check_against_parts(const Runner& runner, const Scene<T>& scene, double reach) {
  constexpr std::size_t per_part = 30;
  const std::vector<Point<T>> points = starts_of(scene.queries);
  std::vector<T> start(points.size());
  for (std::size_t i = 0; i < start.size(); i += 3) start[i] = 0.25;
  const WallsOn<T> whole(runner, scene.walls);
  const auto rays = whole.raycast(scene.queries, {start});
  const auto discs = whole.sweep(scene.queries, reach, {start});
  const auto nearest = whole.nearest(points);
  std::vector<T> ray_t(points.size(), 2);
  std::vector<T> disc_t = ray_t;
  std::vector<T> distance(points.size(), INFINITY);
  std::uint64_t meetings = 0;
  std::size_t near_pairs = 0;
  for (std::size_t first = 0; first < scene.walls.size(); first += per_part) {
    const WallsOn<T> part(
        Runner::plainest(),
        std::span(scene.walls).subspan(first, std::min(per_part, scene.walls.size() - first)));
    const auto take_least = [](std::vector<T>& least, const auto& found, auto value) {
      for (std::size_t i = 0; i < least.size(); ++i)
        least[i] = std::fmin(least[i], found[i].*value);
    };
    take_least(ray_t, part.raycast(scene.queries, {start}), &RayHit<T>::t);
    take_least(disc_t, part.sweep(scene.queries, reach, {start}), &SweepHit<T>::t);
    take_least(distance, part.nearest(points), &NearestWall<T>::distance);
    meetings += part.count(scene.queries);
    near_pairs +=
        part.within(points, reach).pairs.size() + part.within(scene.queries, reach).pairs.size();
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_NEAR(std::fmin(rays[i].t, 2), ray_t[i], 1e-5 * ray_t[i]) << i;
    ASSERT_EQ(std::fmin(discs[i].t, 2), disc_t[i]) << i;
    ASSERT_EQ(nearest[i].distance, distance[i]) << i;
  }
  EXPECT_EQ(whole.count(scene.queries), meetings);
  EXPECT_EQ(
      whole.within(points, reach).pairs.size() + whole.within(scene.queries, reach).pairs.size(),
      near_pairs);
}

/// Half of the queries end on a wall's end, which lies on the rim of its wedge.
template <class T>
void check_layout(const Runner& runner, bench::Slant slant, double scale, double shift,
                  std::size_t speck_count = 0) {
  Random random(1);
  Scene<T> scene{bench::slanted_walls<T>(slant, 600), scattered<T>(random, 60, 0.02)};
  const auto specks = scattered<T>(random, speck_count, 1e-5);
  scene.walls.insert(scene.walls.end(), specks.begin(), specks.end());
  for (std::size_t i = 0; i < 60; ++i) {
    const Point<T> corner = scene.walls[random.index(600)].end;
    scene.queries.push_back({i % 2 == 0 ? corner : scene.queries[i].start, corner});
  }
  for (auto* segments : {&scene.walls, &scene.queries}) {
    for (auto& [from, to] : *segments) {
      for (T* value : {&from.x, &from.y, &to.x, &to.y})
        *value = static_cast<T>((*value + shift) * scale);
    }
  }
  check_against_parts(runner, scene, 0.001 * scale);
}

TEST_P(SlantedWalls, WedgesLoseNoAnswer) {
  for (const auto& [name, slant] : bench::slants) {
    SCOPED_TRACE(name);
    check_layout<float>(runner(), slant, 1, 0);
    check_layout<double>(runner(), slant, 1, 1e6);
  }
  // Where products overflow or underflow, and with walls in pieces.
  check_layout<float>(runner(), bench::Slant::fan, 1e37, 0);
  check_layout<float>(runner(), bench::Slant::fan, 1e-30, 0);
  check_layout<double>(runner(), bench::Slant::hatching, 1e30, 3, 12'000);
}

}  // namespace
}  // namespace transect::test
