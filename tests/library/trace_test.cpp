#include <atomic>
#include <cmath>
#include <numbers>
#include <set>

#include "oracle/regions.hpp"
#include "support/backend_test.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Trace);
// A functor that a plain C++ compiler built has no kernel for a real GPU.
SUITE_IN_SETTINGS(TraceFunctor, cpu_setting, twin_host);

const Expression& cave() {
  static const Expression f(
      "sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y) + 0.25*sin(0.11*x - 0.093*y) - 0.1");
  return f;
}

/// Of -1, 0 and 1 at whole numbers, so that ties, dots and saddles abound.
Expression rubble(int seed) {
  return Expression("floor(4*noise(x*0.83 + " + std::to_string(seed) + ".4, y*0.77) + 0.3)");
}

TEST_P(Trace, GivesNapesAreasAtEachRefinement) {
  const Expression disc("if(hypot(x-200, y-150) < 120, -1, 1)");
  const Expression wedge("if(abs(x-200) <= 200*y/300, -1, 1)");
  const int refinements[] = {0, 1, 2, 4};
  const double disc_areas[] = {43'650.0, 44'612.5, 45'028.1, 45'189.3};
  const double wedge_areas[] = {67'500.0, 65'625.0, 62'968.8, 60'732.4};
  for (int i = 0; i < 4; ++i) {
    TraceOptions options{.bounds = {0, 0, 400, 300}, .cell = {10, 10}, .refine = refinements[i]};
    EXPECT_NEAR(oracle::total_area(runner().trace(disc, options)), disc_areas[i], 0.1);
    options.cell = {100, 100};
    EXPECT_NEAR(oracle::total_area(runner().trace(wedge, options)), wedge_areas[i], 0.1);
  }
}

TEST_P(Trace, RefinementConvergesOnTheBoundary) {
  const Region ring =
      runner().trace(Expression("abs(hypot(x, y) - 7) - 2"),
                     {.bounds = {-10, -10, 10, 10}, .cell = {0.7, 0.3}, .refine = 8});
  ASSERT_EQ(ring.size(), 1);
  EXPECT_EQ(ring.polygon_offsets[1], 2);
  for (const Point<double>& p : ring.coords)
    EXPECT_NEAR(std::abs(std::hypot(p.x, p.y) - 7), 2, 2e-6);
}

TEST_P(Trace, ClosesAlongBoundsThatAreNoWholeNumberOfCells) {
  const Expression everywhere("-1");
  for (const Point<double> cell : {Point{0.1, 0.1}, Point{0.07, 0.4}, Point{5.0, 5.0}}) {
    const Region region = runner().trace(everywhere, {.bounds = {0, 0.1, 0.3, 0.7}, .cell = cell});
    std::set<std::pair<double, double>> corners;
    for (const Point<double>& p : region.coords) corners.emplace(p.x, p.y);
    EXPECT_EQ(region.coords.size(), 5);
    EXPECT_EQ(corners, (decltype(corners){{0, 0.1}, {0.3, 0.1}, {0.3, 0.7}, {0, 0.7}}));
  }
}

TEST_P(Trace, ZeroAndNanAreOutsideAndAnEdgeToNanIsHalved) {
  const TraceOptions options{.bounds = {0, 0, 4, 1}, .cell = {1, 1}, .refine = 0};
  EXPECT_EQ(runner().trace(Expression("0"), options).size(), 0);
  EXPECT_EQ(runner().trace(Expression("sqrt(-1)"), options).size(), 0);
  const Expression root("-sqrt(2.2 - x) - 1");
  EXPECT_EQ(oracle::total_area(runner().trace(root, options)), 2.5);
  EXPECT_EQ(oracle::total_area(runner().trace(root, {options.bounds, options.cell, 2})), 2.125);
}

TEST_P(Trace, SaddleFollowsTheCentreAndADotIsNoHole) {
  const TraceOptions one_cell{.bounds = {-1, -1, 1, 1}, .cell = {2, 2}};
  EXPECT_EQ(runner().trace(Expression("x*y - 0.1"), one_cell).size(), 1);
  EXPECT_EQ(runner().trace(Expression("x*y"), one_cell).size(), 2);
  const TraceOptions four_cells{.bounds = one_cell.bounds, .cell = {1, 1}};
  EXPECT_EQ(runner().trace(Expression("-x*x - y*y"), four_cells).coords.size(), 5);
  EXPECT_EQ(runner().trace(Expression("0.1 - x*x - y*y"), four_cells).coords.size(), 10);
}

TEST_P(Trace, OfTiesIsValidAndTheSameEverywhereWhateverTheOptions) {
  for (int seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    const TraceOptions options{.bounds = {0, 0, 3.5 + seed % 11, 2.0 + seed % 7},
                               .cell = {1, seed % 2 == 0 ? 1 : 1.5},
                               .refine = seed % 4,
                               .subdivide = seed % 3,
                               .tile = seed % 5};
    const Expression f = rubble(seed);
    const Region region = runner().trace(f, options);
    ASSERT_EQ(oracle::first_fault(region), "");
    ASSERT_TRUE(oracle::interiors_are_disjoint(region));
    ASSERT_TRUE(same_bytes(region, Runner::plainest().trace(f, options)));
  }
}

TEST_P(Trace, SubdividedIsTheFineGridWhereTheCoarseOneSeesEverything) {
  const Expression blobs(
      "min(abs(hypot(x-30, y-25) - 15) - 6, y - 1.5 - sin(x/3), hypot(x-70, y-40) - 13)");
  for (const int subdivide : {1, 3}) {
    const Box bounds{0, 0, 77.3, 51};
    const double fine = 4.0 / (1 << subdivide);
    const Region region =
        runner().trace(blobs, {.bounds = bounds, .cell = {4, 4}, .subdivide = subdivide});
    EXPECT_EQ(region.size(), 3);
    EXPECT_TRUE(
        same_bytes(region, runner().trace(blobs, {.bounds = bounds, .cell = {fine, fine}})));
  }
}

TEST_P(Trace, SubdividedFollowsAThinWallAndFindsBothItsSides) {
  // The coarse grid sees the wall only at (40, 0) and three more such points.
  const Expression wall("abs(hypot(x, y) - 40) - 0.3");
  const Box bounds{-60, -60, 60, 60};
  const Region region = runner().trace(wall, {.bounds = bounds, .cell = {20, 20}, .subdivide = 6});
  EXPECT_NEAR(oracle::total_area(region), 2 * std::numbers::pi * 40 * 0.6, 0.1);
  EXPECT_TRUE(
      same_bytes(region, runner().trace(wall, {.bounds = bounds, .cell = {0.3125, 0.3125}})));
}

/// The y of each vertex that a tile has on the line at x.
std::set<double> seam_vertices(const Region& tile, double x, const Box& bounds) {
  std::set<double> ys{bounds.y0, bounds.y1};
  for (const Point<double>& p : tile.coords) {
    if (p.x == x) ys.insert(p.y);
  }
  return ys;
}

TEST_P(Trace, TileAloneIsItsPartOfTheWholeAndMatchesItsNeighbour) {
  for (int seed = 0; seed < 6; ++seed) {
    const Expression f = rubble(seed);
    TraceOptions options{
        .bounds = {0, 0, 14.5, 12}, .cell = {1, 1}, .subdivide = seed % 3, .tile = 4};
    const Region all = runner().trace(f, options);
    std::size_t polygon = 0;
    std::vector<Point<double>> coords;
    for (int y = 0; y < 3; ++y) {
      Region before;
      for (int x = 0; x < 4; ++x) {
        options.only_tile = {x, y};
        Region tile = runner().trace(f, options);
        ASSERT_LE(polygon + tile.size(), all.size());
        EXPECT_TRUE(same_bytes(tile.tile, std::span(all.tile).subspan(polygon, tile.size())));
        polygon += tile.size();
        coords.insert(coords.end(), tile.coords.begin(), tile.coords.end());
        const Box box{0, 4.0 * y, 0, 4.0 * y + 4};
        if (x > 0) {
          EXPECT_EQ(seam_vertices(before, 4.0 * x, box), seam_vertices(tile, 4.0 * x, box));
        }
        before = std::move(tile);
      }
    }
    EXPECT_TRUE(same_bytes(coords, all.coords)) << seed;
  }
}

TEST_P(Trace, TilesOfAnySizeCoverTheSameArea) {
  TraceOptions options{.bounds = {0, 0, 500, 300}, .cell = {4, 4}};
  const double area = oracle::total_area(runner().trace(cave(), options));
  EXPECT_NEAR(area, 500 * 300 / 2.0, 20'000);
  for (const int tile : {1, 7, 64, 1000}) {
    options.tile = tile;
    const Region region = runner().trace(cave(), options);
    EXPECT_NEAR(oracle::total_area(region), area, 1e-6) << tile;
    EXPECT_EQ(oracle::first_fault(region), "") << tile;
  }
}

TEST_P(Trace, BadOptionsAreRefusedByName) {
  const auto refused = [&](TraceOptions options, const char* words) {
    return refuses([&] { return runner().trace(cave(), options); }, words);
  };
  const Box unit{0, 0, 1, 1};
  EXPECT_TRUE(refused({{1, 0, 0, 1}, {1, 1}}, "x0"));
  EXPECT_TRUE(refused({{0, 0, 1, std::nan("")}, {1, 1}}, "y0"));
  EXPECT_TRUE(refused({unit, {1, 0}}, "cell size in y"));
  EXPECT_TRUE(refused({unit, {1, 1}, -1}, "refine"));
  EXPECT_TRUE(refused({unit, {1, 1}, 2, 17}, "subdivide"));
  EXPECT_TRUE(refused({unit, {1, 1}, 2, 0, -1}, "tile size"));
  EXPECT_TRUE(refused({unit, {0.1, 0.1}, 2, 0, 5, TileIndex{2, 0}}, "no tile 2"));
  EXPECT_TRUE(refused({unit, {1e-12, 1}}, "cells in x"));
  EXPECT_TRUE(refused({unit, {1e-6, 1e-6}}, "2^34"));
  EXPECT_TRUE(refused({unit, {1e-4, 1e-4}, 2, 0, 1}, "larger tiles"));
  EXPECT_TRUE(refused({{1e15, 0, 1e15 + 10, 1}, {1, 1}}, "too coarse"));
}

TEST_P(TraceFunctor, GivesTheBytesOfTheSameExpression) {
  const auto f = [](double x, double y) {
    return math::sin(0.021 * x) * math::cos(0.017 * y) + 0.5 * math::sin(0.043 * x + 0.051 * y) +
           0.25 * math::sin(0.11 * x - 0.093 * y) - 0.1;
  };
  const TraceOptions options{.bounds = {0, 0, 900, 700}, .cell = {4, 4}};
  EXPECT_TRUE(same_bytes(runner().trace(f, options), runner().trace(cave(), options)));
}

TEST_P(TraceFunctor, IsCalledTwiceAsOftenForEachSubdivisionAndOnlyWithinItsTile) {
  std::atomic<int> calls = 0;
  std::atomic<int> strays = 0;
  const auto disc = [&](double x, double y) {
    ++calls;
    strays += x < 0 || x > 32 || y < 32 || y > 64 ? 1 : 0;
    return std::hypot(x - 20, y - 40) - 17.3;
  };
  const auto calls_at = [&](int subdivide) {
    calls = 0;
    EXPECT_EQ(
        runner().trace(disc, {{0, 0, 99, 99}, {4, 4}, 2, subdivide, 8, TileIndex{0, 1}}).size(), 1);
    return calls.load();
  };
  EXPECT_NEAR(static_cast<double>(calls_at(7)) / calls_at(4), 8, 1);
  EXPECT_EQ(strays, 0);
}

TEST_P(TraceFunctor, ThatChangesItsMindIsRefused) {
  std::atomic<std::uint64_t> calls = 0;
  const auto fickle = [&](double, double) { return Random(calls++).real(-1, 1); };
  for (const int subdivide : {0, 2}) {
    EXPECT_TRUE(
        refuses([&] { return runner().trace(fickle, {{0, 0, 40, 40}, {1, 1}, 2, subdivide}); },
                "different values"));
  }
}

}  // namespace
}  // namespace transect::test
