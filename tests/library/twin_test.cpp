// Faults of the kinds that only a GPU would show, planted to prove that the twin shows them too.
#include "twin/twin.hpp"

#include <gtest/gtest.h>

#include "backend/gpu.hpp"
#include "support/refusal.hpp"
#include "support/runner.hpp"
#include "support/same_bytes.hpp"
#include "support/shapes.hpp"

namespace transect::test {
namespace {

const std::vector<int> three_numbers{3, 1, 4};

TEST(Twin, LeavesADownloadUndoneUntilItIsWaitedFor) {
  const Context context = twin::context();
  const DeviceBuffer<int> on_card = upload(context, three_numbers);
  std::vector<int> copy(3);
  detail::gpu_of(context)->download(copy.data(), on_card.data(), 3 * sizeof(int));
  EXPECT_EQ(copy, std::vector<int>(3));
  context.synchronize();
  EXPECT_EQ(copy, three_numbers);
}

TEST(Twin, UploadsWhatTheHostHoldsAtTheWait) {
  const Context context = twin::context();
  DeviceBuffer<int> on_card(context, 1);
  int number = 1;
  detail::gpu_of(context)->upload(on_card.data(), &number, sizeof number);
  number = 2;
  EXPECT_EQ(download(context, on_card)[0], 2);
}

TEST(Twin, EndsAProcessThatReadsDeviceMemory) {
  const DeviceBuffer<int> on_card = upload(twin::context(), three_numbers);
  EXPECT_DEATH(std::_Exit(*static_cast<const volatile int*>(on_card.data()) - 3), "");
}

TEST(Twin, RefusesACopyWhoseAddressesAreMixedUp) {
  const Context context = twin::context();
  DeviceBuffer<int> on_card(context, 1);
  int on_host = 0;
  detail::Gpu& gpu = *detail::gpu_of(context);
  EXPECT_TRUE(refuses<Error>([&] { gpu.upload(&on_host, on_card.data(), sizeof on_host); }));
  EXPECT_TRUE(refuses<Error>([&] { gpu.download(on_card.data(), &on_host, sizeof on_host); }));
  EXPECT_TRUE(refuses<Error>([&] { gpu.copy(on_card.data(), &on_host, sizeof on_host); }));
}

TEST(Twin, OrdersCallsAfterTheWorkOnTheCallersStreamAndOnNoOther) {
  char handles[2];
  const auto on_stream = [&](int number) {
    return twin::context(
        {.backend = Backend::cuda, .stream = reinterpret_cast<CUstream_st*>(handles + number)});
  };
  const auto [ab, cd] = Shapes<float>(Family::uniform, 1).pairs(500);
  const auto expected = Runner::plainest().classify<float>(ab, cd);
  for (const int consumer_stream : {0, 1}) {
    const Context producer = on_stream(0);
    const Context consumer = on_stream(consumer_stream);
    auto first = upload(producer, cd);
    const auto second = upload(producer, cd);
    detail::gpu_of(producer)->upload(first.data(), ab.data(), ab.size() * sizeof(ab[0]));
    DeviceBuffer<Relation> out(consumer, ab.size());
    classify(consumer, first, second, out);
    EXPECT_EQ(same_bytes(download(consumer, out), expected), consumer_stream == 0);
    producer.synchronize();
  }
}

}  // namespace
}  // namespace transect::test
