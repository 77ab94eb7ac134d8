#include <numeric>

#include "backend/gpu.hpp"
#include "support/backend_test.hpp"
#include "support/same_bytes.hpp"
#include "support/shapes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_IN_SETTINGS(Transfers, twin_host, cuda_host);

TEST_P(Transfers, CarriesArraysOfManyPartsBothWays) {
  for (const int threads : {1, 3}) {
    const Context context = make_runner({.threads = threads}).context();
    std::vector<std::uint32_t> numbers(5'000'003);
    std::iota(numbers.begin(), numbers.end(), threads);
    const DeviceBuffer<std::uint32_t> copy = upload(context, numbers);
    context.release_memory();
    EXPECT_TRUE(same_bytes(download(context, copy), numbers));
  }
}

TEST_P(Transfers, PacksRowsThatHaveGapsBetweenThem) {
  const auto grid = hills<double>(700, 400, 1);
  Raster window = grid.raster();
  window.row_stride = window.columns;
  window.columns -= 17;
  EXPECT_TRUE(
      same_bytes(runner().isolines(window, {50}), Runner::plainest().isolines(window, {50})));
}

TEST_P(Transfers, TakesPinnedMemoryInOneCopy) {
  const Context& context = runner().context();
  constexpr std::size_t count = 3'000'000;
  const auto pinned = detail::gpu_of(context)->allocate_pinned(count * sizeof(int));
  const std::span numbers(reinterpret_cast<int*>(pinned.get()), count);
  std::iota(numbers.begin(), numbers.end(), 0);
  context.take_gpu_counts();
  const DeviceBuffer<int> copy = upload(context, numbers);
  EXPECT_EQ(context.take_gpu_counts().waits, 1);
  EXPECT_TRUE(same_bytes(download(context, copy), numbers));
  EXPECT_GT(context.take_gpu_counts().waits, 2) << "ordinary memory goes in parts";
}

TEST_P(Transfers, RunsABatchWithPinnedAndOrdinaryArraysMixed) {
  const auto [ab, cd] = Shapes<float>(Family::lattice, 2).pairs(100'003);
  const std::size_t in_bytes = ab.size() * sizeof(ab[0]);
  const auto pinned = detail::gpu_of(runner().context())->allocate_pinned(in_bytes + ab.size());
  const std::span pinned_ab(reinterpret_cast<Segment<float>*>(pinned.get()), ab.size());
  const std::span out(reinterpret_cast<Relation*>(pinned.get() + in_bytes), ab.size());
  std::ranges::copy(ab, pinned_ab.begin());
  classify(runner().context(), pinned_ab, cd, out);
  EXPECT_TRUE(same_bytes(out, Runner::plainest().classify<float>(ab, cd)));
}

}  // namespace
}  // namespace transect::test
