#include "oracle/isolines.hpp"

#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "oracle/simplicity.hpp"
#include "support/backend_test.hpp"
#include "support/line_length.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/shared_data.hpp"
#include "support/srtm_tile.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Isolines);

/// How far an output vertex is from a place given as (column, row).
double cells_between(const GeoTransform& t, Point<double> vertex, Point<double> place) {
  const double x = vertex.x - t.x0;
  const double y = vertex.y - t.y0;
  const double determinant = t.x_per_column * t.y_per_row - t.x_per_row * t.y_per_column;
  return std::hypot((x * t.y_per_row - y * t.x_per_row) / determinant - place.x,
                    (y * t.x_per_column - x * t.y_per_column) / determinant - place.y);
}

/// Order, direction, start and closure all follow from comparing vertex by vertex.
void expect_contract(const Runner& runner, const Raster& raster,
                     const std::vector<double>& levels) {
  SCOPED_TRACE(testing::Message() << raster.rows << " x " << raster.columns << ", sample type "
                                  << raster.samples.index() << ", " << levels.size() << " levels");
  const Lines got = runner.isolines(raster, levels);
  const std::vector<oracle::Line> truth = oracle::isolines(raster, levels);
  ASSERT_EQ(got.size(), truth.size());
  ASSERT_EQ(got.offsets.size(), truth.size() + 1);
  ASSERT_EQ(got.offsets[0], 0);
  ASSERT_EQ(got.offsets[truth.size()], std::ssize(got.coords));
  for (std::size_t line = 0; line < truth.size(); ++line) {
    const auto& [level, places, closed] = truth[line];
    const Point<double>* vertices = got.coords.data() + got.offsets[line];
    ASSERT_EQ(got.level[line], level) << "line " << line;
    ASSERT_EQ(got.offsets[line + 1] - got.offsets[line], std::ssize(places)) << "line " << line;
    ASSERT_EQ(vertices[0] == vertices[places.size() - 1], closed) << "line " << line;
    for (std::size_t i = 0; i < places.size(); ++i) {
      ASSERT_LE(cells_between(raster.transform, vertices[i], places[i]), 2e-6)
          << "line " << line << ", vertex " << i << " should be at column " << places[i].x
          << ", row " << places[i].y;
    }
  }
  EXPECT_TRUE(oracle::simple_and_disjoint(got));
  EXPECT_TRUE(same_bytes(got, Runner::plainest().isolines(raster, levels)));
}

template <class Check>
void for_each_sample_type(const Check& check) {
  check(std::uint8_t{});
  check(std::int16_t{});
  check(std::uint16_t{});
  check(std::int32_t{});
  check(float{});
  check(double{});
}

TEST_P(Isolines, PeakIsCircledCounterClockwiseFromItsLowestEdge) {
  const Grid<float> peak{3, 3, {0, 0, 0, 0, 4, 0, 0, 0, 0}};
  const Lines lines = runner().isolines(peak.raster(), {1});
  const std::vector<Point<double>> ring{{1, 0.25}, {1.75, 1}, {1, 1.75}, {0.25, 1}, {1, 0.25}};
  ASSERT_EQ(lines.coords.size(), ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i) {
    EXPECT_LE(cells_between({}, lines.coords[i], ring[i]), 2e-6) << i;
  }
}

TEST_P(Isolines, HillsMatchTheReferenceInEverySampleType) {
  for_each_sample_type([&]<class T>(T) {
    const Grid<T> grid = hills<T>(45, 70, 1);
    expect_contract(runner(), grid.raster(), {50.5});
    expect_contract(runner(), grid.raster(), even_levels(-10, 10, 13));
  });
}

TEST_P(Isolines, TiesGiveSimpleLinesAndNoDots) {
  for_each_sample_type([&]<class T>(T) {
    expect_contract(runner(), integer_noise<T>(30, 37, 1, 2).raster(), {1});
    expect_contract(runner(), integer_noise<T>(30, 37, 4, 3).raster(), even_levels(0, 0.5, 10));
  });
}

TEST_P(Isolines, EveryTinyRasterShapeMatchesTheReference) {
  for (int seed = 0; seed < 150; ++seed) {
    auto grid = integer_noise<std::int16_t>(1 + seed % 5, 1 + seed / 5 % 5, 3, seed);
    Raster raster = grid.raster();
    if (seed % 2 == 0) raster.nodata = 0;
    expect_contract(runner(), raster, {1, 1.5, 2, 3});
  }
}

TEST_P(Isolines, SaddlesFollowTheExactMean) {
  // In floating point the large corners swallow the small ones, which decide the mean's sign.
  Random random(4);
  const double sizes[] = {0x1p100, 0x1p60, 1, 1 + 0x1p-23, 0x1p-60, 0x1p-149};
  const auto checkered = [&](int row, int column) {
    return ((row + column) % 2 == 0 ? 1 : -1) * sizes[random.index(std::size(sizes))];
  };
  expect_contract(runner(), make_grid<double>(30, 30, checkered).raster(), {0});
  expect_contract(runner(), make_grid<float>(30, 30, checkered).raster(), {0, 0x1p-25, 0.25});
}

TEST_P(Isolines, CellsWithANodataCornerAreLeftOut) {
  for_each_sample_type([&]<class T>(T) {
    Grid<T> grid = integer_noise<T>(40, 70, 5, 5);
    Raster raster = grid.raster();
    // In the middle of the data, and values that no integer sample has.
    for (const double nodata : {3.0, 2.5, 65536.0 + 2, not_a_number}) {
      raster.nodata = nodata;
      expect_contract(runner(), raster, {2, 3.5});
    }
  });
}

TEST_P(Isolines, NanAndInfinityAreVoids) {
  const auto check = [&]<class T>(Grid<T> grid) {
    std::uint64_t seed = 0;
    for (const double value : {not_a_number, infinity, -infinity})
      scatter<T>(grid, value, 60, ++seed);
    expect_contract(runner(), grid.raster(), {50});
    expect_contract(runner(), grid.raster(), even_levels(0, 9, 12));
  };
  check(hills<float>(70, 70, 6));
  check(hills<double>(70, 70, 7));
}

TEST_P(Isolines, HigherSideStaysOnTheLeftUnderAnyGeoTransform) {
  auto grid = integer_noise<std::int16_t>(70, 20, 9, 8);
  Raster raster = grid.raster();
  raster.nodata = 9;
  for (const GeoTransform& transform : {GeoTransform{5e5, 30, 0, 4.9e6, 0, -30},
                                        {-72, 1.0 / 1200, 0, 45, 0, -1.0 / 1200},
                                        {0, -1, 0, 0, 0, -2},
                                        {0, 0, 1, 0, 1, 0},
                                        {10, 0.8, -0.6, 20, 0.6, 0.8},
                                        {10, 0.8, 0.9, 20, 0.6, -0.8}}) {
    SCOPED_TRACE(transform.x_per_column);
    raster.transform = transform;
    expect_contract(runner(), raster, {2, 4.5, 7});
  }
}

TEST_P(Isolines, WindowsAndBottomUpRowsAreReadInPlace) {
  for_each_sample_type([&]<class T>(T) {
    Grid<T> grid = hills<T>(40, 53, 9);
    const std::vector<double> levels{30, 60.5};
    expect_contract(runner(), {&grid.at(3, 5), 37, 48, 53}, levels);
    expect_contract(runner(), {&grid.at(39, 0), 40, 50, -53}, levels);
  });
}

TEST_P(Isolines, WidthsAroundVectorEdgesMatchTheReference) {
  for (const int edge : {8, 16, 32, 64, 128, 256, 1024}) {
    for (int columns = edge - 1; columns <= edge + 2; ++columns) {
      expect_contract(runner(), integer_noise<std::uint8_t>(3, columns, 3, 10).raster(), {1, 2.5});
      expect_contract(runner(), hills<float>(4, columns, 11).raster(), {50});
    }
  }
}

TEST_P(Isolines, LinesJoinAcrossHundredsOfRows) {
  expect_contract(runner(), hills<float>(700, 60, 12).raster(), even_levels(20, 15, 5));
  expect_contract(runner(), hills<double>(3000, 2, 13).raster(), even_levels(20, 15, 5));
  auto grid = integer_noise<std::int16_t>(1100, 12, 2, 14);
  scatter<std::int16_t>(grid, -1, 50, 15);
  Raster raster = grid.raster();
  raster.nodata = -1;
  expect_contract(runner(), raster, {1, 2});
  raster.transform.y_per_row = -1;
  expect_contract(runner(), raster, {1, 2});
}

TEST_P(Isolines, SpiralIsOneLine) {
  Grid<std::uint8_t> grid = spiral_wall(600, 61);
  EXPECT_EQ(runner().isolines(grid.raster(), {0.5}).size(), 1U);
  expect_contract(runner(), grid.raster(), {0.5, 1});
  Raster cut_open = grid.raster();
  cut_open.samples = &grid.at(1, 0);
  cut_open.rows -= 1;
  expect_contract(runner(), cut_open, {0.5});
}

TEST_P(Isolines, LineOfHalfAMillionSegmentsKeepsItsOrder) {
  const auto grid = spiral_wall(700, 700);
  const Lines lines = runner().isolines(grid.raster(), {0.5});
  ASSERT_EQ(lines.size(), 1);
  EXPECT_GT(lines.coords.size(), 480'000);
  EXPECT_TRUE(same_bytes(lines, Runner::plainest().isolines(grid.raster(), {0.5})));
}

TEST_P(Isolines, EvenAndUnevenLevelsOfAnyNumberMatchTheReference) {
  Random random(16);
  for (const int count : {1, 2, 3, 8, 9, 33, 255, 256, 257, 3000}) {
    std::vector<double> uneven(count);
    for (double& level : uneven) {
      const double root = random.real(-2, 10);
      level = root * root;
    }
    const std::vector<double> even = even_levels(0.1, 100.0 / count, count);
    for (const auto& levels : {even, uneven}) {
      expect_contract(runner(), hills<float>(7, 12, 17).raster(), levels);
      expect_contract(runner(), hills<std::int16_t>(7, 12, 18).raster(), levels);
    }
  }
}

TEST_P(Isolines, TheMostLevelsFitInOneCell) {
  const Grid<double> ramp{2, 2, {0, 1, 0, 1}};
  const std::vector<double> levels = even_levels(1e-6, 1e-5, max_levels);
  const Lines lines = runner().isolines(ramp.raster(), levels);
  ASSERT_TRUE(same_bytes(lines.level, levels));
  for (std::size_t k = 0; k < levels.size(); ++k) {
    ASSERT_NEAR(lines.coords[2 * k].x, levels[k], 2e-6);
  }
}

TEST_P(Isolines, SamplesOnAndBesideRoundedLevelsFallOnTheRightSide) {
  const std::vector<double> levels = even_levels(0.3, 0.1, 40);
  Random random(19);
  const auto check = [&]<class T>(T) {
    const Grid<T> grid = make_grid<T>(9, 20, [&](int, int) {
      const auto level = static_cast<T>(levels[random.index(levels.size())]);
      return std::nextafter(level, level + static_cast<T>(random.integer(-1, 1)));
    });
    expect_contract(runner(), grid.raster(), levels);
  };
  check(float{});
  check(double{});
}

TEST_P(Isolines, LevelsOneUlpApartGiveSeparateLines) {
  std::vector<double> levels{2 - 10 * 0x1p-52};
  while (levels.size() < 20) levels.push_back(std::nextafter(levels.back(), infinity));
  const auto grid = integer_noise<double>(12, 14, 4, 20);
  Raster raster = grid.raster();
  expect_contract(runner(), raster, levels);
  raster.transform = {5e5, 30, 0, 4.9e6, 0, -30};
  expect_contract(runner(), raster, levels);
  expect_contract(runner(), integer_noise<std::uint8_t>(12, 14, 4, 21).raster(), levels);
}

TEST_P(Isolines, CrowdedLevelsOnARotatedGridAreKeptApartOrRefused) {
  const auto grid = integer_noise<double>(12, 14, 4, 30);
  Raster raster = grid.raster();
  for (const double origin : {0.0, 1e3, 1e7}) {
    raster.transform = {origin, 0.8, 0.6, -origin, 0.6, -0.8};
    for (const double gap : {1e-2, 1e-4, 1e-5, 3e-6, 1e-6, 1e-9, 0x1p-51}) {
      SCOPED_TRACE(testing::Message() << "origin " << origin << ", gap " << gap);
      try {
        expect_contract(runner(), raster, {2 - gap, 2, 2 + gap});
      } catch (const InvalidInput& error) {
        EXPECT_NE(std::string(error.what()).find("too coarse"), std::string::npos);
        EXPECT_LT(gap, 1e-2) << "levels this far apart must not be refused";
      }
    }
  }
}

TEST_P(Isolines, OrderAndRepeatsOfLevelsDoNotMatter) {
  const auto grid = hills<float>(20, 20, 22);
  EXPECT_TRUE(same_bytes(runner().isolines(grid.raster(), {60, 20, 40, 60, 20}),
                         runner().isolines(grid.raster(), {20, 40, 60})));
}

TEST_P(Isolines, ExtremesOfEverySampleTypeDoNotOverflow) {
  Random random(23);
  for_each_sample_type([&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    const double values[] = {Limits::lowest(), Limits::max(), Limits::max() / 2.0, 0, 1};
    const auto grid = make_grid<T>(14, 20, [&](int, int) { return values[random.index(5)]; });
    const double most = std::numeric_limits<double>::max();
    expect_contract(runner(), grid.raster(),
                    {-most, values[0], values[0] / 2, 0.5, values[2], values[1], most});
  });
}

TEST_P(Isolines, DenormalSamplesAreInterpolated) {
  const auto check = [&]<class T>(Grid<T> grid) {
    constexpr T unit = std::numeric_limits<T>::denorm_min();
    for (T& sample : grid.samples) sample = (sample - 4) * unit;
    expect_contract(runner(), grid.raster(), even_levels(-3.0 * unit, unit, 7));
  };
  check(integer_noise<float>(12, 12, 8, 24));
  check(integer_noise<double>(12, 12, 8, 25));
}

TEST_P(Isolines, NoCellsOrNoLevelsGiveAnEmptyBatch) {
  const auto grid = hills<float>(5, 5, 26);
  expect_contract(runner(), grid.raster(), {});
  expect_contract(runner(), grid.raster(), {-1, 101});
  expect_contract(runner(), {grid.samples.data(), 0, 5}, {50});
  expect_contract(runner(), {grid.samples.data(), 5, 0}, {50});
}

TEST_P(Isolines, NonFiniteOrTooManyLevelsAreRefused) {
  const auto grid = hills<float>(3, 3, 27);
  for (const auto& levels : {{1, not_a_number}, {infinity}, even_levels(0, 1, max_levels + 1)}) {
    EXPECT_TRUE(refuses([&] { return runner().isolines(grid.raster(), levels); }, "level"));
  }
}

TEST_P(Isolines, ImpossibleRastersAreRefused) {
  const auto grid = hills<float>(4, 4, 28);
  const float* samples = grid.samples.data();
  for (const Raster& raster : {Raster{samples, -1, 4},
                               {samples, 4, -1},
                               {samples, 4, 4, 3},
                               {static_cast<const float*>(nullptr), 4, 4}}) {
    EXPECT_TRUE(refuses([&] { return runner().isolines(raster, {50}); }));
  }
}

TEST_P(Isolines, TooCoarseOrDegenerateOutputCoordinatesAreRefused) {
  const auto grid = integer_noise<float>(6, 6, 3, 29);
  Raster raster = grid.raster();
  for (const GeoTransform& transform : {GeoTransform{.x0 = 1e15},
                                        {.y0 = 1e7, .y_per_row = 1e-6},
                                        {0, 1, 2, 0, 2, 4},
                                        {.x_per_column = 1e308},
                                        {.x0 = not_a_number}}) {
    raster.transform = transform;
    EXPECT_TRUE(refuses([&] { return runner().isolines(raster, {1, 2}); })) << transform.x0;
  }
}

TEST_P(Isolines, ValueRangeSkipsVoidsAndPadding) {
  for_each_sample_type([&]<class T>(T) {
    auto grid = make_grid<T>(300, 70, [](int, int column) { return column == 69 ? 120 : 50; });
    grid.at(299, 68) = 7;
    grid.at(150, 0) = 99;
    grid.at(0, 0) = 3;
    if constexpr (std::is_floating_point_v<T>) {
      grid.at(1, 1) = not_a_number;
      grid.at(2, 2) = infinity;
    }
    const auto range = runner().value_range({grid.samples.data(), 300, 69, 70, 3});
    ASSERT_TRUE(range);
    EXPECT_EQ(range->min, 7);
    EXPECT_EQ(range->max, 99);
    EXPECT_FALSE(runner().value_range({&grid.at(5, 0), 4, 69, 70, 50}));
  });
}

/// An Esri ASCII grid among the known cases, with the nodata value that it declares.
struct SmallRaster {
  explicit SmallRaster(const std::string& name) {
    std::ifstream file(shared_path("cases/rasters/" + name + ".asc"));
    for (std::string word; file >> word;) {
      if (word == "ncols") {
        file >> grid.columns;
      } else if (word == "nrows") {
        file >> grid.rows;
      } else if (word == "NODATA_value") {
        file >> nodata.emplace();
      } else if (word.ends_with("corner") || word == "cellsize") {
        file >> word;
      } else {
        grid.samples.push_back(std::stof(word));
      }
    }
    EXPECT_FALSE(grid.samples.empty()) << name;
  }

  [[nodiscard]] Raster raster() const {
    return {grid.samples.data(), grid.rows, grid.columns, 0, nodata};
  }

  Grid<float> grid;
  std::optional<double> nodata;
};

TEST_P(Isolines, KnownSmallRastersHold) {
  REQUIRE_SHARED_DATA();
  EXPECT_EQ(runner().isolines(SmallRaster("checkerboard").raster(), {1}).size(), 0U);
  EXPECT_EQ(runner().isolines(SmallRaster("flat").raster(), {7}).size(), 0U);
  EXPECT_EQ(runner().isolines(SmallRaster("one-row").raster(), {1, 5}).size(), 0U);
  expect_contract(runner(), SmallRaster("ridge-at-level").raster(), {5});
  expect_contract(runner(), SmallRaster("voids-meet-at-a-corner").raster(), even_levels(0, 2, 7));
  EXPECT_EQ(runner().value_range(SmallRaster("rounded-nodata").raster()).value().max, 5.5);
  const auto range = runner().value_range(SmallRaster("undeclared-nodata").raster());
  EXPECT_TRUE(refuses([&] { return levels_at_interval(range.value(), 0.5); }));
}

void expect_known_tile(const Runner& runner, const std::string& name, std::size_t count,
                       double length, std::size_t count_with_ties) {
  const auto tile = read_srtm_tile(name);
  Raster raster = tile.raster();
  raster.nodata = srtm_nodata;
  const ValueRange range = runner.value_range(raster).value();
  const Lines lines = runner.isolines(raster, levels_at_interval(range, 20, 0.3));
  EXPECT_EQ(lines.size(), count);
  EXPECT_NEAR(total_length(lines), length, 1e-6 * length);

  const std::vector<double> levels = levels_at_interval(range, 20);
  const Lines with_ties = runner.isolines(raster, levels);
  EXPECT_EQ(with_ties.size(), count_with_ties);
  EXPECT_TRUE(same_bytes(with_ties, Runner::plainest().isolines(raster, levels)));
  // Equal bytes carry this slow check over to the other back ends.
  if (runner.context().last_backend() == Backend::cpu) {
    EXPECT_TRUE(oracle::simple_and_disjoint(with_ties));
  }
}

TEST_P(Isolines, RealTileOfMountainsHasItsKnownLines) {
  REQUIRE_SHARED_DATA();
  expect_known_tile(runner(), "N44W072", 8790, 909'291.39, 8135);
}

TEST_P(Isolines, RealTileWithVoidsAndSeaHasItsKnownLines) {
  REQUIRE_SHARED_DATA();
  expect_known_tile(runner(), "N22W160", 5399, 154'528.28, 5261);
}

TEST(Levels, AreOffsetPlusMultiplesWithinTheClosedRange) {
  EXPECT_EQ(levels_at_interval({-20, 40}, 20), (std::vector<double>{-20, 0, 20, 40}));
  EXPECT_EQ(levels_at_interval({0, 40}, 20, 105), (std::vector<double>{5, 25}));
  EXPECT_TRUE(levels_at_interval({1, 19}, 20).empty());
  // The quotient of a bound and the interval may round to either side of an integer.
  std::vector<double> tenths = even_levels(3, 1, 200);
  for (double& level : tenths) level /= 10;
  for (int k = 0; k + 1 < std::ssize(tenths); ++k) {
    EXPECT_EQ(levels_at_interval({tenths[k], tenths[k + 1]}, 0.1, 0.3),
              (std::vector{tenths[k], tenths[k + 1]}));
  }
}

TEST(Levels, MoreThanTheLimitAreRefused) {
  EXPECT_EQ(levels_at_interval({1, 100'000}, 1).size(), max_levels);
  EXPECT_TRUE(refuses([] { return levels_at_interval({0, 100'000}, 1); }, "level"));
  EXPECT_TRUE(refuses([] { return levels_at_interval({-1e308, 1e308}, 1e-300); }, "level"));
}

TEST(Levels, IntervalMustBePositiveAndOffsetFinite) {
  for (const double interval : {0.0, -1.0, not_a_number, infinity}) {
    EXPECT_TRUE(refuses([&] { return levels_at_interval({0, 1}, interval); }, "interval"));
  }
  EXPECT_TRUE(refuses([] { return levels_at_interval({0, 1}, 1, not_a_number); }, "offset"));
}

}  // namespace
}  // namespace transect::test
