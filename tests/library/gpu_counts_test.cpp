// The budgets of launches and waits. They are counts, so the twin's hold for every card.
#include "backend/gpu.hpp"
#include "bench/fractal.hpp"
#include "support/backend_test.hpp"
#include "support/scenes.hpp"
#include "support/shared_data.hpp"
#include "support/srtm_tile.hpp"

namespace transect::test {
namespace {

class GpuBudgets : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped()) return;
    context_ = GetParam().processor == Processor::cuda
                   ? Context::cuda()
                   : twin::context({.backend = Backend::cuda},
                                   {.items_per_pass = detail::cuda_items_per_pass});
  }

  template <class Call>
  auto within(std::size_t launches, std::size_t waits, const Call& call) {
    context_.take_gpu_counts();
    auto result = call();
    counts_ = context_.take_gpu_counts();
    EXPECT_GT(counts_.launches, 0);
    EXPECT_LE(counts_.launches, launches);
    EXPECT_LE(counts_.waits, waits);
    return result;
  }

  template <class T>
  DeviceRaster on_card(const Grid<T>& grid) {
    samples_ = upload(context_, std::as_bytes(std::span(grid.samples)));
    return {reinterpret_cast<const T*>(samples_.data()), grid.rows, grid.columns};
  }

  Context context_;
  GpuCounts counts_;

 private:
  DeviceBuffer<std::byte> samples_;
};

INSTANTIATE_TEST_SUITE_P(, GpuBudgets, testing::Values(twin_device, cuda_device),
                         testing::PrintToStringParamName());

TEST_P(GpuBudgets, RowByRowCallIsOneLaunchAndNothingElse) {
  const auto segments = upload(context_, std::vector<Segment<float>>(1000));
  DeviceBuffer<Relation> out(context_, segments.size());
  within(1, 0, [&] { return classify(context_, segments, segments, out), 0; });
  EXPECT_EQ(counts_.algorithms + counts_.allocations + counts_.scratch_bytes, 0);
}

TEST_P(GpuBudgets, CountWhatIsAllocatedFreedAndWaitedFor) {
  const DeviceBuffer<double> kept(context_, 7);
  std::ignore = DeviceBuffer<double>(context_, 1000);
  context_.synchronize();
  counts_ = context_.take_gpu_counts();
  EXPECT_EQ(counts_.allocations, 2);
  EXPECT_EQ(counts_.scratch_bytes, 8000);
  EXPECT_EQ(counts_.waits, 1);
  EXPECT_EQ(context_.take_gpu_counts().allocations, 0);
}

TEST_P(GpuBudgets, LinesOfASmallRaster) {
  const DeviceRaster raster = on_card(bench::fractal(256));
  EXPECT_GT(within(20, 3, [&] { return isolines(context_, raster, std::vector{0.0}); }).size(), 10);
}

TEST_P(GpuBudgets, LinesOfARealTile) {
  REQUIRE_SHARED_DATA();
  const DeviceRaster raster = on_card(read_srtm_tile("N44W072"));
  const std::vector<double> levels = levels_at_interval(value_range(context_, raster).value(), 20);
  const DeviceLines lines = within(30, 3, [&] { return isolines(context_, raster, levels); });
  EXPECT_LT(counts_.scratch_bytes, 4 * lines.coords.size() * sizeof(Point<double>));
}

TEST_P(GpuBudgets, BandsOfALargeRaster) {
  const DeviceRaster raster = on_card(bench::fractal(4096));
  const std::vector levels{0.0, infinity};
  EXPECT_GT(within(70, 8, [&] { return isobands(context_, raster, levels); }).size(), 500);
}

TEST_P(GpuBudgets, TraceWithAndWithoutSubdividing) {
  const Expression cave(
      "sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y) + 0.25*sin(0.11*x - 0.093*y) - 0.1");
  const auto traced = [&](double cell, int subdivide) {
    return trace_on_device(
        context_, cave,
        {.bounds = {0, 0, 4096, 4096}, .cell = {cell, cell}, .subdivide = subdivide});
  };
  EXPECT_GT(within(70, 8, [&] { return traced(4, 0); }).size(), 100);
  EXPECT_GT(within(150, 16, [&] { return traced(32, 3); }).size(), 100);
}

TEST_P(GpuBudgets, IndexAndJoinOfAMillionSegments) {
  Random random(1);
  const auto segments = upload(context_, scattered<double>(random, 1'000'000, 0.001));
  const auto queries = upload(context_, scattered<double>(random, 1'000'000, 0.001));
  const auto walls = within(40, 4, [&] { return Walls(context_, segments); });
  EXPECT_GT(within(20, 3, [&] { return walls.join(queries); }).pairs.size(), 100'000);
}

}  // namespace
}  // namespace transect::test
