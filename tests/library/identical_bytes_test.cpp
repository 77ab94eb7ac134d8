#include <cstdint>
#include <span>

#include "support/backend_test.hpp"
#include "support/query_runner.hpp"
#include "support/scenes.hpp"
#include "support/shapes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(IdenticalBytes);

/// Of the answers to the whole workload. It changes only with a rule or with the generators, and
/// then the tests against the oracle say whether the new answers are right.
constexpr std::uint64_t stored_hash = 12328791591342228360U;

/// FNV-1a over every answer of one runner.
class Workload {
 public:
  explicit Workload(const Runner& runner) : runner_(runner) {
    add_segments<float>();
    add_segments<double>();
    add_queries<float>();
    add_queries<double>();
    const GeoTransform rotated{1000.1, 0.8, 0.6, -500.7, 0.6, -0.8};
    const GeoTransform north_up{-72, 1.0 / 1200, 0, 45, 0, -1.0 / 1200};
    add_contours(hills<float>(600, 130, 3), rotated, even_levels(0.3, 7.7, 13));
    add_contours(hills<double>(90, 300, 4), {}, {50});
    add_contours(integer_noise<std::int16_t>(400, 50, 9, 5), north_up, {1, 2, 4, 4 + 0x1p-50, 7.5});
    add_contours(spiral_wall(500, 41), rotated, {1, 2});
    const Expression f("noise(x/9, y/7, 3) + sin(x/5)*cos(y/3)/exp(1 + hypot(x, y)/90) - 0.05");
    add_polygons(runner_.trace(f, {.bounds = {-40, 0, 260, 133}, .cell = {0.9, 0.7}}));
    add_polygons(runner_.trace(f, {{-40, 0, 60, 33}, {5, 3}, 3, 2, 8}));
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  template <class T>
  void add(const Buffer<T>& items) {
    for (const std::byte byte : std::as_bytes(std::span(items))) {
      hash_ = (hash_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
    }
  }

  template <class T>
  void add_segments() {
    for (const Family family : families) {
      // The random batch is long enough to be shared between threads.
      const std::size_t count = family == Family::uniform ? 70'001 : 1001;
      const auto [ab, cd] = Shapes<T>(family, 1).pairs(count);
      add(runner_.classify<T>(ab, cd));
      add(runner_.intersect<T>(ab, cd));
      const auto batch = Shapes<T>(family, 2).clips(10, count / 2);
      add(runner_.clip<T>(batch.segments, batch.polygons(), batch.which));
      add(runner_.clip<T>(batch.segments, ConvexPolygons<T>(batch.rings[0])));
    }
  }

  template <class T>
  void add_queries() {
    for (const Family family : valid_families()) {
      const Scene<T> scene = awkward_scene<T>(family, 30, 3);
      const WallsOn<T> walls(runner_, scene.walls);
      add(walls.raycast(scene.queries));
      add(walls.self_join({.intersections = true}).records);
      add(clip_all<T>(runner_, scene.queries, Shapes<T>(family, 4).clips(20, 0).polygons())
              .records);
    }
    Random random(5);
    const WallsOn<T> walls(runner_, scattered<T>(random, 5000, 0.01));
    const auto queries = scattered<T>(random, 5000, 0.02);
    add(walls.raycast(queries));
    add(walls.join(queries).pairs);
  }

  template <class T>
  void add_contours(const Grid<T>& grid, const GeoTransform& transform,
                    const std::vector<double>& levels) {
    Raster raster = grid.raster();
    raster.nodata = 9;
    raster.transform = transform;
    const Lines lines = runner_.isolines(raster, levels);
    add(lines.coords);
    add(lines.offsets);
    add(lines.level);
    add_polygons(runner_.isobands(raster, levels.size() > 1 ? levels : std::vector<double>{}));
  }

  void add_polygons(const Polygons& polygons) {
    add(polygons.coords);
    add(polygons.ring_offsets);
    add(polygons.polygon_offsets);
  }

  const Runner& runner_;
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

TEST_P(IdenticalBytes, EveryWayOfRunningGivesTheStoredHash) {
  EXPECT_EQ(Workload(runner()).hash(), stored_hash);
  if (GetParam().processor == Processor::twin) {
    const Runner reshuffled(twin::context({.backend = Backend::cuda}, {.seed = 2}),
                            GetParam().memory);
    EXPECT_EQ(Workload(reshuffled).hash(), stored_hash) << "in another order";
  }
  if (GetParam().processor != Processor::cpu) return;
  // The first run had all threads and the best instruction set.
  for (const InstructionSet set : instruction_sets()) {
    const int threads = set == runner().context().instruction_set() ? 1 : 7;
    EXPECT_EQ(Workload(make_runner({.threads = threads, .instruction_set = set})).hash(),
              stored_hash)
        << name(set) << ", " << threads << " threads";
  }
}

}  // namespace
}  // namespace transect::test
