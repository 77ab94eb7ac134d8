#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "oracle/regions.hpp"
#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/shared_data.hpp"
#include "support/srtm_tile.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Isobands);

constexpr std::int16_t no_data = -9;
constexpr GeoTransform north_up{500, 1, 0, 700, 0, -1};

Raster with_voids(const Grid<std::int16_t>& grid, const GeoTransform& transform = {}) {
  Raster raster = grid.raster();
  raster.nodata = no_data;
  raster.transform = transform;
  return raster;
}

double area_at_or_above(Grid<std::int16_t>& grid, double level) {
  double area = 0;
  for (int r = 0; r + 1 < grid.rows; ++r) {
    for (int c = 0; c + 1 < grid.columns; ++c) {
      const double corners[] = {1.0 * grid.at(r, c), 1.0 * grid.at(r, c + 1),
                                1.0 * grid.at(r + 1, c + 1), 1.0 * grid.at(r + 1, c)};
      if (std::ranges::count(corners, no_data) == 0)
        area += oracle::area_at_or_above(corners, level);
    }
  }
  return area;
}

std::map<double, double> area_by_low(const Bands& bands) {
  std::map<double, double> by_low;
  const std::vector<double> areas = oracle::areas(bands);
  for (std::size_t i = 0; i < bands.size(); ++i) by_low[bands.low[i]] += areas[i];
  return by_low;
}

TEST_P(Isobands, OfFewValuesWithVoidsAreValidAndTileTheCells) {
  const GeoTransform transforms[] = {{}, north_up, {9, 0.8, 0.6, -5, 0.6, -0.8}};
  const std::vector<double> level_sets[] = {
      {-infinity, 1, 2, 3, infinity}, {0, 1, 1.5, 4}, {1, 2}, {-infinity, infinity}};
  for (int seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    auto grid = integer_noise<std::int16_t>(2 + seed % 13, 2 + seed % 11, 1 + seed / 4 % 3, seed);
    if (seed % 5 != 0) scatter(grid, no_data, 6 + seed % 23, seed + 1);
    const Raster raster = with_voids(grid, transforms[seed % 3]);
    const std::vector<double>& levels = level_sets[seed % 4];
    const Bands bands = runner().isobands(raster, levels);

    ASSERT_EQ(oracle::first_fault(bands), "");
    ASSERT_TRUE(oracle::interiors_are_disjoint(bands));
    ASSERT_TRUE(same_bytes(bands, Runner::plainest().isobands(raster, levels)));
    std::map<double, double> areas = area_by_low(bands);
    for (std::size_t k = 0; k + 1 < levels.size(); ++k) {
      ASSERT_NEAR(areas[levels[k]],
                  area_at_or_above(grid, levels[k]) - area_at_or_above(grid, levels[k + 1]), 1e-3);
    }
    ASSERT_EQ(areas.size(), levels.size() - 1);
  }
}

TEST_P(Isobands, OfLargeRoughRastersWithManyVoidsAreValid) {
  for (int seed = 0; seed < 4; ++seed) {
    auto grid = seed % 2 == 0 ? integer_noise<std::int16_t>(700, 100, 1 + seed, seed)
                              : hills<std::int16_t>(90, 900, seed);
    scatter(grid, no_data, 15, seed);
    const std::vector<double> levels = {0, 1, 2, 30, 60, 61, 101};
    const Raster raster = with_voids(grid, seed < 2 ? GeoTransform{} : north_up);
    const Bands bands = runner().isobands(raster, levels);
    EXPECT_EQ(oracle::first_fault(bands), "") << seed;
    EXPECT_NEAR(oracle::total_area(bands), area_at_or_above(grid, 0), 1e-6) << seed;
    EXPECT_TRUE(same_bytes(bands, Runner::plainest().isobands(raster, levels))) << seed;
  }
}

TEST_P(Isobands, BesideLongStraightBordersKeepTheirHoles) {
  // The last two are tall enough for the CPU to find their borders in parts.
  const std::pair<int, int> shapes[] = {{2, 900}, {900, 2}, {60, 70}, {2300, 60}, {1100, 130}};
  for (int seed = 0; seed < (GetParam().processor == Processor::cpu ? 10 : 6); ++seed) {
    const auto [rows, columns] = shapes[seed / 2];
    auto grid = make_grid<std::int16_t>(rows, columns, [](int, int) { return 1; });
    for (const std::int16_t rare : std::array<std::int16_t, 3>{0, 3, no_data}) {
      scatter(grid, rare, 400, seed + 20 + rare);
    }
    const Raster raster = with_voids(grid, seed % 2 == 0 ? GeoTransform{} : north_up);
    const std::vector<double> levels = {0, 0.5, 2, 4};
    const Bands bands = runner().isobands(raster, levels);
    EXPECT_EQ(oracle::first_fault(bands), "") << seed;
    EXPECT_TRUE(same_bytes(bands, Runner::plainest().isobands(raster, levels))) << seed;
  }
}

TEST_P(Isobands, HaveExactlyTheLinesVerticesAndTheCorners) {
  const auto grid = hills<float>(40, 50, 1);
  const std::vector<double> levels = even_levels(-10, 12, 11);
  const auto vertices = [](const auto& shapes) {
    std::set<std::pair<double, double>> all;
    for (const Point<double>& p : shapes.coords) all.emplace(p.x, p.y);
    return all;
  };
  auto expected = vertices(runner().isolines(grid.raster(), levels));
  expected.insert({{0, 0}, {49, 0}, {49, 39}, {0, 39}});
  EXPECT_EQ(vertices(runner().isobands(grid.raster(), levels)), expected);
}

TEST_P(Isobands, RingThatWouldTouchItselfAtAVoidCornerIsSplit) {
  auto grid = make_grid<std::int16_t>(7, 7, [](int, int) { return 1; });
  grid.at(2, 2) = grid.at(4, 4) = no_data;
  const Bands bands = runner().isobands(with_voids(grid), {0, 2});
  ASSERT_EQ(bands.size(), 1);
  EXPECT_EQ(bands.polygon_offsets[1], 3) << "a shell and two holes";
  EXPECT_EQ(oracle::total_area(bands), 28);
  EXPECT_EQ(oracle::first_fault(bands), "");
}

TEST_P(Isobands, DotsAreDroppedFromBothBands) {
  const auto checkerboard = make_grid<std::int16_t>(5, 5, [](int r, int c) { return (r + c) % 2; });
  const Bands bands = runner().isobands(checkerboard.raster(), {0, 1, 2});
  ASSERT_EQ(bands.size(), 1);
  EXPECT_EQ(bands.coords.size(), 5);
  EXPECT_EQ(bands.low[0], 0);
  EXPECT_EQ(bands.high[0], 1);
}

TEST_P(Isobands, EveryHoleOfALongRowFindsItsShell) {
  constexpr int holes = 20'000;
  const auto grid = make_grid<std::uint8_t>(
      3, 2 * holes + 1, [](int r, int c) { return r == 1 && c % 2 == 1 ? 0 : 2; });
  const Bands bands = runner().isobands(grid.raster(), {1, 3});
  ASSERT_EQ(bands.size(), 1);
  EXPECT_EQ(bands.polygon_offsets[1], holes + 1);
}

TEST_P(Isobands, NestedRingsAlternateBetweenShellAndHole) {
  const auto grid = make_grid<std::uint8_t>(
      41, 41, [](int r, int c) { return std::max(std::abs(r - 20), std::abs(c - 20)) % 2 * 2; });
  const Bands bands = runner().isobands(grid.raster(), {1, 3});
  EXPECT_EQ(bands.size(), 10);
  EXPECT_EQ(bands.ring_offsets.size(), 21);
  EXPECT_EQ(oracle::first_fault(bands), "");
}

TEST_P(Isobands, WithoutCellsOrLevelsAreAnEmptyBatchAndOneLevelIsRefused) {
  auto grid = integer_noise<std::int16_t>(4, 4, 3, 1);
  const auto one_row = integer_noise<std::int16_t>(1, 4, 3, 1);
  const auto expect_empty = [](const Bands& bands) {
    EXPECT_TRUE(bands.coords.empty());
    EXPECT_TRUE(same_bytes(bands.ring_offsets, std::vector<std::int64_t>{0}));
    EXPECT_TRUE(same_bytes(bands.polygon_offsets, std::vector<std::int64_t>{0}));
  };
  EXPECT_TRUE(refuses([&] { return runner().isobands(grid.raster(), {1, 1}); }, "two levels"));
  expect_empty(runner().isobands(grid.raster(), {}));
  expect_empty(runner().isobands(grid.raster(), {10, 20}));
  expect_empty(runner().isobands(one_row.raster(), {0, 9}));
  std::ranges::fill(grid.samples, no_data);
  expect_empty(runner().isobands(with_voids(grid), {-infinity, infinity}));
}

TEST_P(Isobands, LevelThatIsNanIsRefusedByNumber) {
  const auto grid = integer_noise<std::int16_t>(4, 4, 3, 1);
  EXPECT_TRUE(
      refuses([&] { return runner().isobands(grid.raster(), {0, std::nan("")}); }, "level 1"));
}

TEST_P(Isobands, OfTheRealTilesHaveTheKnownAreasAndAreValidAtIntegerLevels) {
  REQUIRE_SHARED_DATA();
  struct Known {
    const char* tile;
    double band;
    double all;
  };
  for (const Known& known :
       {Known{"N44W072", 631'996.45, 1'440'000}, Known{"N22W160", 29'316.04, 1'433'607}}) {
    const auto tile = read_srtm_tile(known.tile);
    Raster raster = tile.raster();
    raster.nodata = srtm_nodata;
    EXPECT_NEAR(oracle::total_area(runner().isobands(raster, {500.3, 1000.3})), known.band,
                1e-6 * known.band);
    const double interval = GetParam().processor == Processor::twin ? 100 : 20;
    const std::vector<double> levels =
        band_levels_at_interval(runner().value_range(raster).value_or(ValueRange{}), interval);
    const Bands bands = runner().isobands(raster, levels);
    EXPECT_NEAR(oracle::total_area(bands), known.all, 1e-9 * known.all);
    if (GetParam().processor == Processor::cpu) {
      EXPECT_EQ(oracle::first_fault(bands), "");
    } else {
      EXPECT_TRUE(same_bytes(bands, isobands(Context::cpu(), raster, levels)));
    }
  }
}

TEST(BandLevels, CoverTheWholeRange) {
  EXPECT_EQ(band_levels_at_interval({3, 27}, 10), (std::vector<double>{0, 10, 20, 30}));
  EXPECT_EQ(band_levels_at_interval({10, 20}, 10), (std::vector<double>{10, 20, 30}));
  EXPECT_EQ(band_levels_at_interval({7, 7}, 1), (std::vector<double>{7, 8}));
  EXPECT_EQ(band_levels_at_interval({-4, -3}, 10, 0.5), (std::vector<double>{-9.5, 0.5}));
}

}  // namespace
}  // namespace transect::test
