#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_IN_SETTINGS(Streams, cpu_setting, twin_host, cuda_host);

using Samples16 = Grid<std::int16_t>;

/// Fails the test unless the rows are asked for once each, in order.
RasterSource source_of(const Samples16& grid, std::int64_t block_rows = 1) {
  Raster shape = grid.raster();
  shape.samples = static_cast<const std::int16_t*>(nullptr);
  shape.nodata = -1;
  shape.transform = {-72, 1.0 / 1200, 0, 45, 0, -1.0 / 1200};
  return {
      shape,
      [&grid, next = std::int64_t{0}](std::int64_t first, std::int64_t count, void* out) mutable {
        EXPECT_EQ(first, next);
        next = first + count;
        std::copy_n(&grid.samples[first * grid.columns], count * grid.columns,
                    static_cast<std::int16_t*>(out));
      },
      block_rows};
}

Raster whole(const Samples16& grid) {
  Raster raster = source_of(grid).shape;
  raster.samples = grid.samples.data();
  return raster;
}

/// The bytes of batches put end to end, with sizes in place of offsets.
struct Record {
  std::vector<Point<double>> coords;
  std::vector<std::int64_t> vertex_counts;
  std::vector<std::int64_t> ring_counts;
  std::vector<double> labels;
  std::vector<double> highs;

  void add(const Lines& lines) { add(lines.coords, lines.offsets, lines.level); }
  void add(const Bands& bands) {
    add(bands.coords, bands.ring_offsets, bands.low);
    add_sizes(ring_counts, bands.polygon_offsets);
    highs.insert(highs.end(), bands.high.begin(), bands.high.end());
  }

  bool operator==(const Record& other) const {
    return same_bytes(coords, other.coords) && vertex_counts == other.vertex_counts &&
           ring_counts == other.ring_counts && labels == other.labels && highs == other.highs;
  }

 private:
  static void add_sizes(std::vector<std::int64_t>& sizes, const Buffer<std::int64_t>& offsets) {
    EXPECT_EQ(offsets[0], 0);
    for (std::size_t i = 1; i < offsets.size(); ++i) sizes.push_back(offsets[i] - offsets[i - 1]);
  }
  void add(const Buffer<Point<double>>& points, const Buffer<std::int64_t>& offsets,
           const Buffer<double>& label) {
    coords.insert(coords.end(), points.begin(), points.end());
    add_sizes(vertex_counts, offsets);
    labels.insert(labels.end(), label.begin(), label.end());
  }
};

void expect_as_in_memory(const Context& context, const Samples16& grid,
                         const std::vector<double>& levels, std::size_t memory,
                         std::int64_t block_rows = 1) {
  Record streamed[2];
  Record in_memory[2];
  isolines(context, source_of(grid, block_rows), levels,
           [&](const Lines& lines) { streamed[0].add(lines); }, {.memory = memory});
  isobands(context, source_of(grid, block_rows), levels,
           [&](const Bands& bands) { streamed[1].add(bands); }, {.memory = memory});
  in_memory[0].add(Runner::plainest().isolines(whole(grid), levels));
  in_memory[1].add(Runner::plainest().isobands(whole(grid), levels));
  EXPECT_TRUE(streamed[0] == in_memory[0]) << "lines within " << memory;
  EXPECT_TRUE(streamed[1] == in_memory[1]) << "bands within " << memory;
}

TEST_P(Streams, WithTiesAndVoidsOnEverySeamGiveTheBytesOfAWholeRun) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    auto grid = integer_noise<std::int16_t>(2 + seed % 29, 2 + seed % 17, 1 + seed % 3, seed);
    if (seed % 4 != 0) scatter<std::int16_t>(grid, -1, 8 + seed % 20, seed);
    expect_as_in_memory(runner().context(), grid, {0, 1, 2, 2.5, 4}, 700 << seed % 7, 1 + seed % 5);
  }
}

TEST_P(Streams, OfLongLinesGiveTheSameBytesWhetherOrNotTheySpill) {
  auto terrain = hills<std::int16_t>(400, 150, 3);
  scatter<std::int16_t>(terrain, -1, 900, 4);
  const auto wall = spiral_wall(120, 60);
  const Samples16 coil{wall.rows, wall.columns, {wall.samples.begin(), wall.samples.end()}};
  for (const std::size_t memory : {40'000, 1'000'000, 500'000'000}) {
    expect_as_in_memory(runner().context(), terrain, even_levels(0, 10, 12), memory, 16);
    expect_as_in_memory(runner().context(), coil, {0, 1, 2}, memory);
  }
}

TEST_P(Streams, GiveTheSameBytesAtWhicheverStepTheCardFills) {
  const auto terrain = hills<std::int16_t>(100, 60, 5);
  for (std::size_t on_card = 60'000; on_card < 1'500'000; on_card += on_card / 8) {
    SCOPED_TRACE(on_card);
    expect_as_in_memory(make_runner({.device_memory = on_card}).context(), terrain,
                        even_levels(0, 10, 12), 1 << 30);
  }
}

TEST(Stream, ClosesItsBandsOnTheCard) {
  const auto terrain = hills<std::int16_t>(300, 100, 5);
  const std::vector<double> levels = even_levels(0, 10, 12);
  const Context context = twin::context();
  const auto algorithms = [&](const auto& call) {
    call();
    return context.take_gpu_counts().algorithms;
  };
  const std::size_t in_memory =
      algorithms([&] { return isobands(context, whole(terrain), levels); });
  EXPECT_EQ(algorithms([&] { isobands(context, source_of(terrain), levels, [](const Bands&) {}); }),
            in_memory);
}

TEST_P(Streams, DeliverLinesBeforeTheLastRowIsReadWithProgressThatRisesToOne) {
  const auto grid = hills<std::int16_t>(600, 40, 6);
  RasterSource source = source_of(grid);
  std::atomic<std::int64_t> rows_read = 0;
  source.read = [&, read = source.read](std::int64_t first, std::int64_t count, void* out) {
    read(first, count, out);
    rows_read = first + count;
  };
  std::vector<std::int64_t> rows_at_delivery;
  std::vector<double> shares;
  isolines(runner().context(), source, even_levels(0, 10, 12),
           [&](const Lines&) { rows_at_delivery.push_back(rows_read); },
           {.memory = 20'000, .progress = [&](double done) { shares.push_back(done); }});
  ASSERT_FALSE(rows_at_delivery.empty());
  EXPECT_LT(rows_at_delivery.front(), grid.rows / 2);
  ASSERT_GT(shares.size(), 10);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST_P(Streams, StopAtWhatTheReaderOrTheSinkThrows) {
  const auto grid = hills<std::int16_t>(300, 40, 7);
  const std::vector<double> levels{20, 50};
  RasterSource torn = source_of(grid);
  torn.read = [read = torn.read](std::int64_t first, std::int64_t count, void* out) {
    if (first > 100) throw std::runtime_error("torn tile");
    read(first, count, out);
  };
  const Context& context = runner().context();
  const StreamOptions small{.memory = 20'000};
  EXPECT_TRUE(refuses<std::runtime_error>(
      [&] { isolines(context, torn, levels, [](const Lines&) {}, small); }, "torn tile"));
  const auto full = [](const auto&) { throw std::runtime_error("disk full"); };
  EXPECT_TRUE(refuses<std::runtime_error>(
      [&] { isolines(context, source_of(grid), levels, full, small); }, "disk full"));
  EXPECT_TRUE(refuses<std::runtime_error>(
      [&] { isobands(context, source_of(grid), levels, full, small); }, "disk full"));
}

TEST(Stream, SpillsOnlyPastItsBudgetAndNamesAFolderThatItCannotUse) {
  const auto wall = spiral_wall(300, 60);
  const Samples16 coil{wall.rows, wall.columns, {wall.samples.begin(), wall.samples.end()}};
  const std::vector<double> levels{0, 1, 2};
  const auto ignore = [](const auto&) {};
  StreamOptions options{.memory = 40'000, .spill_folder = "/no/such/folder"};
  const auto lines = [&] { isolines(Context::cpu(), source_of(coil), levels, ignore, options); };
  const auto bands = [&] { isobands(Context::cpu(), source_of(coil), levels, ignore, options); };
  EXPECT_TRUE(refuses<Error>(lines, "/no/such/folder"));
  EXPECT_TRUE(refuses<Error>(bands, "/no/such/folder"));
  options.memory = 100'000'000;
  EXPECT_NO_THROW(lines());
  EXPECT_NO_THROW(bands());
}

TEST(Stream, BudgetBelowAFewRowsIsRefusedWithWhatTheyNeed) {
  const auto grid = hills<std::int16_t>(30, 100, 8);
  EXPECT_TRUE(refuses(
      [&] { return value_range(Context::cpu(), source_of(grid), {.memory = 3599}); }, "need 3600"));
}

TEST(Stream, RangeIsThatOfTheWholeRaster) {
  auto grid = hills<std::int16_t>(300, 100, 9);
  std::fill_n(grid.samples.begin(), 2000, -1);
  grid.at(150, 3) = -70;
  grid.at(299, 99) = 800;
  const ValueRange range =
      value_range(Context::cpu(), source_of(grid), {.memory = 3600}).value_or(ValueRange{});
  EXPECT_EQ(range.min, -70);
  EXPECT_EQ(range.max, 800);
}

}  // namespace
}  // namespace transect::test
