#include <algorithm>
#include <future>
#include <limits>
#include <new>
#include <vector>

#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/shapes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Contexts);
SUITE_IN_SETTINGS(HostDataOnTheCard, twin_host, cuda_host);
SUITE_IN_SETTINGS(DeviceMemory, twin_device, cuda_device);

constexpr std::size_t budget = 1 << 20;

void expect_usable(const Runner& runner) {
  const auto [ab, cd] = Shapes<float>(Family::lattice, 1).pairs(500);
  EXPECT_TRUE(
      same_bytes(runner.intersect<float>(ab, cd), Runner::plainest().intersect<float>(ab, cd)));
  const auto grid = hills<float>(30, 30, 2);
  EXPECT_TRUE(same_bytes(runner.isolines(grid.raster(), {30, 60}),
                         Runner::plainest().isolines(grid.raster(), {30, 60})));
  runner.context().synchronize();
}

TEST_P(Contexts, SayWhichBackEndRan) {
  EXPECT_EQ(runner().context().last_backend(), Backend::automatic);
  expect_usable(runner());
  EXPECT_EQ(runner().context().last_backend(),
            GetParam().processor == Processor::cpu ? Backend::cpu : Backend::cuda);
}

TEST_P(Contexts, ServeSeveralThreadsAtOnce) {
  std::vector<std::future<void>> callers(4);
  for (auto& caller : callers) {
    caller = std::async(std::launch::async, [&] {
      for (int round = 0; round < 5; ++round) expect_usable(runner());
    });
  }
  for (auto& caller : callers) caller.get();
}

TEST(AutomaticContext, RunsSmallHostBatchesOnTheCpu) {
  const Runner runner{Context()};
  expect_usable(runner);
  EXPECT_EQ(runner.context().last_backend(), Backend::cpu);
}

TEST(CpuContext, KeepsToItsThreadsAndInstructionSet) {
  EXPECT_EQ(Context::cpu(1).threads(), 1);
  const std::vector<InstructionSet> present = instruction_sets();
  EXPECT_EQ(Context::cpu().instruction_set(), present.back());
  for (const auto set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    const auto make = [&] { return Context({.backend = Backend::cpu, .instruction_set = set}); };
    if (std::ranges::count(present, set) != 0) {
      EXPECT_EQ(make().instruction_set(), set);
    } else {
      EXPECT_TRUE(refuses<Unavailable>(make, name(set)));
    }
  }
}

TEST(CpuContext, HasNoDeviceMemory) {
  EXPECT_TRUE(refuses<Error>([] { return DeviceBuffer<int>(Context::cpu(), 1); }));
}

TEST(CudaContext, WithoutAGpuIsRefusedWithTheReason) {
  const CudaSupport support = cuda_support();
  if (!support.devices.empty()) GTEST_SKIP() << "needs a machine without a GPU";
  EXPECT_FALSE(support.reason.empty());
  EXPECT_TRUE(refuses<Unavailable>([] { return Context::cuda(); }, support.reason));
  EXPECT_TRUE(refuses<Unavailable>([] { return DeviceBuffer<int>(Context(), 1); }, support.reason));
}

TEST(CudaContext, OnADeviceThatIsNotThereIsRefused) {
  const auto count = static_cast<int>(cuda_support().devices.size());
  EXPECT_TRUE(refuses<Unavailable>([&] { return Context::cuda(count); }));
}

TEST_P(HostDataOnTheCard, BatchesLargerThanTheBudgetGoThroughInChunks) {
  const Runner small = make_runner({.device_memory = budget});
  const Runner& plainest = Runner::plainest();
  const auto [ab, cd] = Shapes<double>(Family::partly_invalid, 3).pairs(50'001);
  EXPECT_TRUE(same_bytes(small.classify<double>(ab, cd), plainest.classify<double>(ab, cd)));
  EXPECT_TRUE(same_bytes(small.intersect<double>(ab, cd), plainest.intersect<double>(ab, cd)));
  const auto batch = Shapes<float>(Family::uniform, 4).clips(20, 70'001);
  const ConvexPolygons<float> polygons = batch.polygons();
  EXPECT_TRUE(same_bytes(small.clip<float>(batch.segments, polygons, batch.which),
                         plainest.clip<float>(batch.segments, polygons, batch.which)));
}

TEST_P(HostDataOnTheCard, RasterLargerThanTheBudgetGoesThroughInWindows) {
  const Runner small = make_runner({.device_memory = budget});
  const auto grid = hills<double>(2000, 100, 5);
  EXPECT_TRUE(same_bytes(small.isolines(grid.raster(), {30, 60}),
                         Runner::plainest().isolines(grid.raster(), {30, 60})));
  EXPECT_TRUE(same_bytes(small.isobands(grid.raster(), {30, 60}),
                         Runner::plainest().isobands(grid.raster(), {30, 60})));
}

TEST_P(HostDataOnTheCard, BudgetTooSmallForOneItemIsReported) {
  const std::vector<Segment<double>> segments(100);
  const Runner tiny = make_runner({.device_memory = 16});
  EXPECT_TRUE(refuses<OutOfDeviceMemory>([&] { tiny.intersect<double>(segments, segments); }));
}

TEST_P(HostDataOnTheCard, TimingTheTransfersChangesNoAnswer) {
  expect_usable(make_runner({.time_transfers = true}));
}

TEST_P(DeviceMemory, PastTheBudgetIsRefusedUntilSomeIsFreed) {
  const Context context = make_runner({.device_memory = budget}).context();
  const auto allocate = [&] { return DeviceBuffer<std::byte>(context, budget * 3 / 4); };
  DeviceBuffer<std::byte> held = allocate();
  EXPECT_TRUE(refuses<OutOfDeviceMemory>(allocate));
  held = {};
  EXPECT_EQ(allocate().size(), budget * 3 / 4);
}

TEST_P(DeviceMemory, ExhaustedWithinACallLeaksNothingAndLeavesTheContextUsable) {
  const Runner small = make_runner({.device_memory = budget});
  const auto grid = integer_noise<std::uint8_t>(2, 20'000, 50, 6);
  EXPECT_TRUE(refuses<OutOfDeviceMemory>(
      [&] { return small.isolines(grid.raster(), even_levels(0.5, 1, 50)); }));
  EXPECT_EQ(DeviceBuffer<std::byte>(small.context(), budget).size(), budget);
  expect_usable(small);
}

TEST_P(DeviceMemory, WhoseByteCountWouldWrapIsRefused) {
  EXPECT_TRUE(refuses<OutOfDeviceMemory>([&] {
    return DeviceBuffer<double>(runner().context(),
                                std::numeric_limits<std::size_t>::max() / 8 + 2);
  }));
  expect_usable(runner());
}

TEST_P(DeviceMemory, MayOutliveItsContext) {
  const std::vector<int> numbers{3, 1, 4};
  const DeviceBuffer<int> copy = upload(make_runner({}).context(), numbers);
  EXPECT_TRUE(same_bytes(download(runner().context(), copy), numbers));
}

}  // namespace
}  // namespace transect::test
