#include "backend/context_state.hpp"
#include "oracle/overlaps.hpp"
#include "polygon/location_tree.hpp"
#include "support/backend_test.hpp"
#include "support/polygon_scenes.hpp"
#include "support/query_runner.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(PointLocation);

using Spots = std::vector<Point<double>>;

/// `holders(polygon)` tells for each point whether that polygon holds it.
template <class Holders>
void check_points(const Runner& runner, const PolygonView& polygons, const Spots& points,
                  const Holders& holders) {
  std::vector<Match> pairs;
  std::vector<std::int32_t> lowest(points.size(), -1);
  for (std::uint32_t polygon = 0; polygon < polygons.size(); ++polygon) {
    const auto is_held = holders(slice(polygons, polygon));
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      if (is_held[i] == 0) continue;
      pairs.push_back({i, polygon});
      if (lowest[i] < 0) lowest[i] = static_cast<std::int32_t>(polygon);
    }
  }
  std::ranges::stable_sort(pairs, {}, &Match::query);
  ASSERT_FALSE(pairs.empty());
  EXPECT_TRUE(same_bytes(containing(runner, polygons, points, polygons.fill).pairs, pairs));
  EXPECT_TRUE(same_bytes(locate(runner, polygons, points, polygons.fill), lowest));
}

void check_by_rationals(const Runner& runner, const PolygonView& polygons, const Spots& points) {
  check_points(runner, polygons, points, [&](const PolygonView& polygon) {
    std::vector<int> is_held;
    for (const Point<double>& p : points) is_held.push_back(oracle::holds(polygon, p) ? 1 : 0);
    return is_held;
  });
}

/// `contains` reads every edge, and is checked against rationals here too.
void check_by_every_edge(const Runner& runner, const PolygonView& polygons, const Spots& points) {
  check_points(runner, polygons, points, [&](const PolygonView& polygon) {
    return contains(Runner::plainest().context(), polygon, points);
  });
}

/// Vertices, and the middles of edges and of longer chords.
Spots points_about(Random& random, const PolygonView& polygons, int count) {
  Spots points(count);
  for (Point<double>& p : points) {
    const std::size_t i = random.index(polygons.coords.size() - 3);
    const Point<double>& other = polygons.coords[i + random.index(4)];
    p = {(polygons.coords[i].x + other.x) / 2, (polygons.coords[i].y + other.y) / 2};
  }
  return points;
}

TEST_P(PointLocation, TangledRingsAgreeWithRationalArithmetic) {
  for (int seed = 0; seed < scaled_count(5); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Lattice lattice = lattices[seed % std::size(lattices)];
    PolygonBuilder polygons = scattered_tangles(random, 80, 13, lattice);
    polygons.add({}).add(lattice_walk(random, 300, 20, lattice)).add_ring({});
    const Spots points = lattice.points(random, 100, 20);
    check_by_rationals(runner(), polygons, points);
    check_by_rationals(runner(), slice(polygons, 7, 75).filled(Fill::non_zero), points);
  }
}

TEST_P(PointLocation, LongRingsAgreeWithRationalArithmetic) {
  Random random(2);
  PolygonBuilder polygons;
  polygons.add(comb(150)).add(spiral(1100, 50)).add_ring(blob(random, 700, {3, 3}, 9));
  const Spots points = points_about(random, polygons, 150);
  check_by_rationals(runner(), PolygonView(polygons).filled(Fill::non_zero), points);

  const PolygonView second = slice(polygons, 1);
  const Buffer<std::uint8_t> inside = contains(runner().context(), second, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_EQ(inside[i] != 0, oracle::holds(second, points[i])) << i;
  }
}

TEST_P(PointLocation, BandsAndNestedDiscsAreBuiltInManyParts) {
  Random random(3);
  const Grid<float> grid = make_grid<float>(24, 24, [&](int, int) { return random.real(0, 20); });
  const Bands bands =
      isobands(Runner::plainest().context(), grid.raster(), even_levels(0, 0.5, 41));
  ASSERT_GT(bands.coords.size(), 20'000U);
  check_by_every_edge(runner(), bands, points_about(random, bands, 300));
  for (const bool as_annuli : {false, true}) {
    const PolygonBuilder rings = bench::concentric_rings(300, 60, as_annuli);
    check_by_every_edge(runner(), rings, points_about(random, rings, 300));
  }
}

PolygonBuilder fan_of(int count) {
  const Ring rim = bench::regular_ring(count, {0, 0}, 1);
  PolygonBuilder fan;
  for (int i = 0; i < count; ++i) fan.add(Ring{{0, 0}, rim[i], rim[i + 1]});
  return fan;
}

TEST_P(PointLocation, FansCopiesAndStrayPolygonsLoseNoPoint) {
  Random random(4);
  PolygonBuilder polygons = fan_of(400);
  for (int i = 0; i < 150; ++i) polygons.add(Ring{{0, 0}, {1, 0.5}, {0.25, 1}});
  for (int i = 0; i < 150; ++i) polygons.add(Ring{{0.5, -1}, {0.5, 1}});
  polygons.add(Ring{{1e50, 1e50}, {-1e50, 1e50}, {0, -1e-50}});
  check_by_every_edge(runner(), polygons, points_about(random, polygons, 300));
}

TEST_P(PointLocation, APageEndsBeforeThePointThatOverfillsIt) {
  const PolygonBuilder discs = bench::concentric_rings(400, 8, false);
  const Spots points{{0, 0}, {999, 0}, {0, 0}, {0, 0}, {0, 0}};
  const Matches<> page = containing(runner(), discs, points, Fill::even_odd, {1, 900});
  EXPECT_EQ(page.next, 4U);
  ASSERT_EQ(page.pairs.size(), 800U);
  EXPECT_TRUE(
      same_bytes(std::span(page.pairs).subspan(399, 2), std::vector<Match>{{2, 399}, {3, 0}}));
}

TEST_P(PointLocation, BadPointsAreRefusedAndNoPolygonHoldsNone) {
  const PolygonBuilder none;
  Spots points(2);
  EXPECT_EQ(locate(runner(), none, points)[1], -1);
  EXPECT_TRUE(containing(runner(), none, points).pairs.empty());
  points[1].y = 1e300;
  EXPECT_TRUE(refuses([&] { return locate(runner(), none, points); }, "point 1 "));
  EXPECT_TRUE(refuses([&] { return containing(runner(), none, points); }, "point 1 "));
  EXPECT_TRUE(refuses([&] { return locate(runner(), PolygonBuilder().add(points), {}); },
                      "vertex 1 of polygon 0"));
}

/// The rings are closed.
detail::LocationArrays<Memory::host> location_tree_of(const PolygonView& polygons) {
  std::vector<rules::Chain> rings;
  for (std::uint32_t i = 0; i < polygons.size(); ++i) {
    for (const RingSpan ring : rings_in(slice(polygons, i))) {
      const auto first = static_cast<std::uint32_t>(ring.data() - polygons.coords.data());
      rings.push_back({first, static_cast<std::uint32_t>(first + ring.size() - 1), i, 0});
    }
  }
  return polygon::build_location_tree(Runner::plainest().context().state().workers(),
                                      polygons.coords, rings, true);
}

TEST(LocationTree, ALeafHasFewOfTheRingsThatSurroundIt) {
  for (const bool as_annuli : {false, true}) {
    const auto tree = location_tree_of(bench::concentric_rings(1000, 32, as_annuli));
    std::size_t most = 0;
    for (const rules::Leaf& leaf : tree.leaves) {
      most = std::max<std::size_t>(most, leaf.last_border - leaf.first_border);
    }
    EXPECT_LT(most, 250U);
    EXPECT_LT(tree.borders.size(), 80 * tree.leaves.size());
  }
}

TEST(LocationTree, HatchingKeepsToItsAllowance) {
  PolygonBuilder hatching;
  for (int i = 0; i < 4000; ++i) {
    const double x = i / 4000.0;
    hatching.add(Ring{{x, 0}, {x + 1, 1}, {x + 1.0001, 1}, {x, 0}});
  }
  const auto tree = location_tree_of(hatching);
  const auto bytes = [](const auto& array) { return array.size() * sizeof array[0]; };
  EXPECT_LT(bytes(tree.splits) + bytes(tree.leaves) + bytes(tree.borders) + bytes(tree.runs) +
                bytes(tree.covers),
            10U << 20);
  EXPECT_GT(tree.leaves.size(), 100U);
}

}  // namespace
}  // namespace transect::test
