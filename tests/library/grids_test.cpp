#include <map>

#include "api/grid.hpp"
#include "oracle/regions.hpp"
#include "oracle/simplicity.hpp"
#include "stream/chunks.hpp"
#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Grids);
SUITE_IN_SETTINGS(StreamedGrids, cpu_setting, twin_host, cuda_host);

/// Rough samples that often equal a level, with voids, and some ways to place them.
class PlacedNoise {
 public:
  static constexpr int rows = 12;
  static constexpr int columns = 17;

  PlacedNoise() : samples_(integer_noise<std::int16_t>(rows, columns, 3, 1)) {
    scatter<std::int16_t>(samples_, -1, 12, 2);
    for (int row = 0; row < rows; ++row) {
      heights_.push_back(-row * row - row);
      for (int column = 0; column < columns; ++column) {
        if (row == 0) longitudes_.push_back(20 * column + column % 3);
        fan_x_.push_back((3 + row) * std::cos(column / 5.0));
        fan_y_.push_back((3 + row) * std::sin(column / 5.0));
      }
    }
    holed_x_ = fan_x_;
    holed_x_[5 * columns + 5] = not_a_number;
  }

  [[nodiscard]] Raster raster(const GridLayout& grid) const {
    return {samples_.samples.data(), rows, columns, 0, -1, {}, grid};
  }
  [[nodiscard]] std::size_t valid_pixels() const {
    return samples_.samples.size() - std::ranges::count(samples_.samples, -1);
  }

  [[nodiscard]] std::vector<GridLayout> grids() const {
    const Coordinate x = Coordinate::of_columns(longitudes_.data());
    const Coordinate y = Coordinate::of_rows(heights_.data());
    const Coordinate fan_y = Coordinate::of_samples(fan_y_.data(), columns);
    std::vector<GridLayout> all{{},
                                {x, y},
                                {y, x},
                                {x, y, 360},
                                {Coordinate::of_samples(fan_x_.data(), columns), fan_y},
                                {Coordinate::of_samples(holed_x_.data(), columns), fan_y}};
    for (std::size_t i = 0, plain = all.size(); i < plain; ++i) {
      all.push_back({all[i].x, all[i].y, all[i].period, true});
    }
    return all;
  }

 private:
  Grid<std::int16_t> samples_;
  std::vector<double> longitudes_;
  std::vector<double> heights_;
  std::vector<double> fan_x_;
  std::vector<double> fan_y_;
  std::vector<double> holed_x_;
};

const std::vector<double> noise_levels{0, 1, 2, 3, 4};

TEST_P(Grids, LinesAreSimpleAndBandsValidWithTheBytesOfTheCpu) {
  const PlacedNoise noise;
  for (const GridLayout& grid : noise.grids()) {
    const Raster raster = noise.raster(grid);
    const Lines lines = runner().isolines(raster, noise_levels);
    const Bands bands = runner().isobands(raster, noise_levels);
    ASSERT_GT(lines.size(), 10);
    EXPECT_TRUE(same_bytes(lines, Runner::plainest().isolines(raster, noise_levels)));
    EXPECT_TRUE(same_bytes(bands, Runner::plainest().isobands(raster, noise_levels)));
    if (GetParam().processor != Processor::cpu) continue;
    EXPECT_TRUE(oracle::simple_and_disjoint(lines));
    EXPECT_EQ(oracle::first_fault(bands), "");
    const double area = oracle::total_area(runner().isobands(raster, {-infinity, infinity}));
    EXPECT_NEAR(oracle::total_area(bands), area, area * 1e-12);
  }
}

TEST_P(Grids, EachRasterOfAStackHasTheGrid) {
  const PlacedNoise noise;
  for (const GridLayout& grid : noise.grids()) {
    RasterStack stack(noise.raster(grid), 2);
    stack.first.rows /= 2;
    EXPECT_TRUE(same_bytes(runner().isobands(stack, noise_levels),
                           Runner::plainest().isobands(stack, noise_levels)));
  }
}

TEST_P(Grids, AVertexLiesAlongTheStraightEdgeBetweenTwoPositions) {
  const double z[] = {0, 4, 0, 2};
  const double x[] = {0, 8, 1, 5};
  const double y[] = {0, 4, 10, 12};
  const Raster raster{.samples = z,
                      .rows = 2,
                      .columns = 2,
                      .grid = {Coordinate::of_samples(x, 2), Coordinate::of_samples(y, 2)}};
  const Lines lines = runner().isolines(raster, {1});
  EXPECT_TRUE(same_bytes(lines.coords, std::vector<Point<double>>{{3, 11}, {2, 1}}));
}

TEST_P(Grids, ExtendedBandsCoverThePixelsThatCount) {
  const PlacedNoise noise;
  const Raster raster = noise.raster({.extend = true});
  EXPECT_NEAR(oracle::total_area(runner().isobands(raster, noise_levels)), noise.valid_pixels(),
              1e-9);
  const Box box = extent(runner().context(), raster);
  EXPECT_EQ(box.x0, -0.5);
  EXPECT_EQ(box.y1, PlacedNoise::rows - 0.5);
}

TEST_P(Grids, AGridThatLiesOverItselfIsRefusedByPlace) {
  const auto refused = [&](std::int64_t columns, std::vector<double> x, std::vector<double> y,
                           const char* words) {
    const Raster raster{.samples = x.data(),
                        .rows = 2,
                        .columns = columns,
                        .grid = {Coordinate::of_samples(x.data(), columns),
                                 Coordinate::of_samples(y.data(), columns)}};
    return refuses([&] { return runner().isolines(raster, {1}); }, words);
  };
  EXPECT_TRUE(
      refused(4, {0, 1, 2, 1, 0, 1, 2, 1}, {0, 0, 0, 0, 1, 1, 1, 1}, "row 0, column 2 is folded"));
  EXPECT_TRUE(refused(5, {1, 0, -1, 0, 1, 2, 0, -2, 0, 2}, {0, 1, 0, -1, 0, 0, 2, 0, -2, 0},
                      "meets itself"));
  EXPECT_TRUE(refused(5, {0, 9, not_a_number, 3, 4, 0, 9, 0, 3, 4}, {0, 0, 0, 3, 3, 9, 9, 0, 4, 4},
                      "lies over itself at row 0, column 3"));
}

TEST_P(Grids, AFoldAmongVoidsDoesNotCount) {
  const double z[] = {0, 2, not_a_number, 0, 2, 2};
  const double x[] = {0, 1, -5, 0, 1, 2};
  const double y[] = {1, 1, 1, 0, 0, 0};
  const Raster upside_down{z + 3, 2, 3, -3, {}, {}, {{x + 3, -3, 1}, {y + 3, -3, 1}}};
  EXPECT_TRUE(same_bytes(runner().isolines(upside_down, {1}).coords,
                         std::vector<Point<double>>{{0.5, 1}, {0.5, 0}}));
}

TEST_P(StreamedGrids, WindowsGiveTheVerticesOfTheWhole) {
  const PlacedNoise noise;
  for (const GridLayout& grid : noise.grids()) {
    const Raster raster = noise.raster(grid);
    const auto read = [&](std::int64_t first, std::int64_t count, void* out) {
      std::copy_n(std::get<const std::int16_t*>(raster.samples) + first * raster.columns,
                  count * raster.columns, static_cast<std::int16_t*>(out));
    };
    std::vector<Point<double>> coords;
    const auto keep = [&](const Bands& batch) {
      coords.insert(coords.end(), batch.coords.begin(), batch.coords.end());
    };
    isobands(runner().context(), {raster, read}, noise_levels, keep, {.memory = 20'000});
    EXPECT_TRUE(same_bytes(coords, runner().isobands(raster, noise_levels).coords));
  }
}

TEST_P(StreamedGrids, ChunksTakeTheirOwnPartOfTheLattice) {
  const PlacedNoise noise;
  const Context& context = runner().context();
  for (const GridLayout& grid : noise.grids()) {
    if (grid.period != 0) continue;
    const Raster raster = noise.raster(grid);
    const detail::Lattice lattice = detail::checked_lattice(context, raster);
    const auto half = [&](std::int64_t first) {
      const Raster chunk{std::get<const std::int16_t*>(raster.samples) + first, raster.rows, 9,
                         raster.columns, -1};
      const stream::ChunkPlace place{0, first, raster.rows, raster.columns};
      return stream::contour_chunk(
          context, detail::Shapes::lines, chunk, place, noise_levels,
          stream::lattice_for_chunk(lattice, place, chunk.rows, chunk.columns));
    };
    const stream::ContouredChunk halves[] = {half(0), half(8)};
    const stream::Join join = stream::join_ends(halves[0].ends, halves[1].ends);
    const auto fragments = [&](int side) {
      return stream::fragments_of(
          halves[side].held, std::array{std::span<const stream::Outcome>(join.outcomes[side])});
    };
    const stream::WholeShapes across =
        stream::stitch_fragments(context, std::array<stream::Bytes, 2>{fragments(0), fragments(1)});
    std::map<stream::OrderKey, std::span<const Point<double>>> in_order;
    for (const stream::WholeShapes* some : {&halves[0].whole, &halves[1].whole, &across}) {
      const auto& lines = std::get<Lines>(some->shapes);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        in_order[some->keys[i]] = {lines.coords.data() + lines.offsets[i],
                                   lines.coords.data() + lines.offsets[i + 1]};
      }
    }
    std::vector<Point<double>> coords;
    for (const auto& [key, line] : in_order) coords.insert(coords.end(), line.begin(), line.end());
    EXPECT_TRUE(same_bytes(coords, runner().isolines(raster, noise_levels).coords));
  }
}

TEST(GoesRound, WhenTheColumnsAreAtMostOneStepShort) {
  const auto columns = [](std::int64_t count) {
    return goes_round({.rows = 2, .columns = count, .transform = {.x0 = -175, .x_per_column = 10}});
  };
  EXPECT_FALSE(columns(35));
  EXPECT_TRUE(columns(36));
  EXPECT_TRUE(columns(37));
  EXPECT_FALSE(columns(38));
}

}  // namespace
}  // namespace transect::test
