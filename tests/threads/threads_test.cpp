#include <gtest/gtest.h>

#include <future>

#include "support/same_bytes.hpp"
#include "support/scenes.hpp"
#include "support/terrain.hpp"
#include "transect/transect.hpp"

// Needs neither the host twin nor a GPU, so that ThreadSanitizer can follow all of it.
namespace transect::test {
namespace {

template <class Call>
void expect_same_from_many_threads(const Call& call) {
  std::vector<std::future<decltype(call())>> callers(3);
  for (auto& caller : callers) caller = std::async(std::launch::async, call);
  const auto own = call();
  for (auto& caller : callers) EXPECT_TRUE(same_bytes(caller.get(), own));
}

TEST(Threads, ShareAContextAndIndexesForSegments) {
  const Context context;
  Random random(1);
  const auto ab = scattered<double>(random, 70'000, 0.003);
  const auto cd = scattered<double>(random, 70'000, 0.003);
  expect_same_from_many_threads([&] {
    Buffer<Intersection<double>> out(ab.size());
    intersect(context, ab, cd, out);
    return out;
  });
  expect_same_from_many_threads([&] { return Walls(context, ab).self_join(); });

  const Walls walls(context, ab);
  expect_same_from_many_threads([&] { return walls.join(cd, {.intersections = true}); });
  expect_same_from_many_threads([&] {
    Buffer<RayHit<double>> hits(cd.size());
    walls.raycast(cd, hits);
    return hits;
  });
  std::vector<Point<double>> points(150);
  for (Point<double>& point : points) point = {random.real(0, 0.01), random.real(0, 0.01)};
  expect_same_from_many_threads([&] { return walls.visibility(points).words; });
}

TEST(Threads, ShareAContextForContoursAndPolygons) {
  const Context context;
  const Grid<float> grid = hills<float>(600, 200, 2);
  const std::vector<double> levels{30, 70};
  expect_same_from_many_threads([&] { return isolines(context, grid.raster(), levels); });
  expect_same_from_many_threads([&] { return isobands(context, grid.raster(), levels); });
  expect_same_from_many_threads([&] {
    const auto read = [&](std::int64_t first_row, std::int64_t count, void* samples) {
      std::copy_n(&grid.samples[first_row * grid.columns], count * grid.columns,
                  static_cast<float*>(samples));
    };
    std::vector<double> heights;
    const auto keep = [&](const Lines& batch) {
      heights.insert(heights.end(), batch.level.begin(), batch.level.end());
    };
    isolines(context, RasterSource{grid.raster(), read}, levels, keep, {.memory = 1 << 20});
    return heights;
  });

  const Expression f("noise(x/5, y/5) + 0.2");
  const auto traced = [&] { return trace(context, f, {{0, 0, 300, 150}, {1, 1}}); };
  expect_same_from_many_threads(traced);
  const Region region = traced();
  expect_same_from_many_threads([&] { return simplify(context, region, 0.3); });
  expect_same_from_many_threads([&]() -> Polygons { return decompose_convex(context, region); });
  const PolygonIndex index(context, region);
  expect_same_from_many_threads([&] { return index.containing(region.coords).pairs; });
}

}  // namespace
}  // namespace transect::test
