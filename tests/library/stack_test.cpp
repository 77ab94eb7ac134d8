#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Stacks);
SUITE_IN_SETTINGS(HostStacks, twin_host, cuda_host);

constexpr int pane_rows = 9;
constexpr int panes = 60;

/// Rough rasters with voids, a flat one and one that is all void, in rows wider than they are.
class Sprites {
 public:
  Sprites() : grid_(integer_noise<std::int16_t>(pane_rows * panes, 14, 3, 1)) {
    scatter<std::int16_t>(grid_, -1, 25, 2);
    std::fill_n(&grid_.at(3 * pane_rows, 0), pane_rows * 14, 2);
    std::fill_n(&grid_.at(7 * pane_rows, 0), pane_rows * 14, -1);
  }

  [[nodiscard]] Raster raster(int i) const {
    return {&grid_.samples[std::size_t{14} * pane_rows * i],
            pane_rows,
            11,
            14,
            -1,
            {3, 0.5, 0, 8, 0, -0.5}};
  }

 private:
  Grid<std::int16_t> grid_;
};

template <class T>
std::span<const T> part(const Buffer<T>& all, std::int64_t first, std::int64_t last) {
  return std::span(all).subspan(first, last - first);
}

void expect_each_as_alone(const Runner& runner) {
  const Sprites sprites;
  const std::vector<double> levels{0, 1, 2.5, 4};
  const StackLines lines = runner.isolines({sprites.raster(0), panes}, levels);
  const StackBands bands = runner.isobands({sprites.raster(0), panes}, levels);
  ASSERT_EQ(lines.raster_offsets.size(), panes + 1);
  ASSERT_EQ(bands.raster_offsets.size(), panes + 1);
  EXPECT_EQ(lines.raster_offsets[panes], lines.size());
  EXPECT_EQ(bands.raster_offsets[panes], bands.size());
  for (int i = 0; i < panes; ++i) {
    const Lines own_lines = Runner::plainest().isolines(sprites.raster(i), levels);
    const std::int64_t* at = &lines.raster_offsets[i];
    EXPECT_TRUE(same_bytes(part(lines.level, at[0], at[1]), own_lines.level)) << i;
    EXPECT_TRUE(same_bytes(part(lines.coords, lines.offsets[at[0]], lines.offsets[at[1]]),
                           own_lines.coords))
        << i;

    const Bands own_bands = Runner::plainest().isobands(sprites.raster(i), levels);
    at = &bands.raster_offsets[i];
    const auto vertex = [&](std::int64_t p) {
      return bands.ring_offsets[bands.polygon_offsets[p]];
    };
    EXPECT_TRUE(same_bytes(part(bands.low, at[0], at[1]), own_bands.low)) << i;
    EXPECT_TRUE(same_bytes(part(bands.coords, vertex(at[0]), vertex(at[1])), own_bands.coords))
        << i;
  }
}

TEST_P(Stacks, GiveForEachRasterWhatItGivesAlone) { expect_each_as_alone(runner()); }

TEST_P(HostStacks, LargerThanTheCardGoThroughInParts) {
  expect_each_as_alone(make_runner({.device_memory = 200'000}));
}

TEST_P(Stacks, WithNothingToContourStillHaveAnOffsetForEachRaster) {
  const Sprites sprites;
  EXPECT_TRUE(same_bytes(runner().isolines({sprites.raster(0), 3}, {}).raster_offsets,
                         std::vector<std::int64_t>(4)));
  EXPECT_TRUE(same_bytes(runner().isobands({sprites.raster(0), 0}, {0, 1}).raster_offsets,
                         std::vector<std::int64_t>(1)));
}

TEST(Stack, PastTheLimitIsRefused) {
  const Sprites sprites;
  const std::vector<double> levels{1};
  for (const std::int64_t too_many : {std::int64_t{-1}, max_raster_side, std::int64_t{1} << 62}) {
    EXPECT_TRUE(refuses(
        [&] { return isolines(Context::cpu(), RasterStack{sprites.raster(0), too_many}, levels); },
        "rows in all"));
  }
}

}  // namespace
}  // namespace transect::test
