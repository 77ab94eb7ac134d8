#include <cuda_runtime_api.h>

#include "support/backend_test.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_IN_SETTINGS(CallersStream, cuda_device);

/// Still runs when a call that did not wait for it would read its output.
__global__ void copy_late(const float* from, float* to, std::size_t count) {
  for (const long long start = clock64(); clock64() - start < 100'000'000;) {
  }
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from[i];
}

TEST_P(CallersStream, OrdersCallsAfterTheCallersKernelsAndBeforeItsCopies) {
  cudaStream_t handle = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), cudaSuccess);
  const std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream(handle,
                                                                          cudaStreamDestroy);
  const Context context = Context::cuda(0, handle);
  const auto grid = hills<float>(200, 200, 1);
  const std::vector levels{30.0, 60.0};
  const DeviceBuffer<float> source = upload(context, grid.samples);
  const auto late_samples = [&] {
    DeviceBuffer<float> samples = upload(context, std::vector<float>(source.size()));
    copy_late<<<1, 256, 0, handle>>>(source.data(), samples.data(), source.size());
    return samples;
  };

  const DeviceBuffer<float> samples = late_samples();
  const DeviceBands bands = isobands(context, DeviceRaster{samples.data(), 200, 200}, levels);
  EXPECT_TRUE(
      same_bytes(download(context, bands), Runner::plainest().isobands(grid.raster(), levels)));

  const std::size_t pairs = source.size() / 8;
  const DeviceBuffer<float> numbers = late_samples();
  const auto* segments = reinterpret_cast<const Segment<float>*>(numbers.data());
  DeviceBuffer<Relation> out(context, pairs);
  classify(context, DeviceSpan(segments, pairs), DeviceSpan(segments + pairs, pairs), out);
  std::vector<Relation> found(pairs);
  ASSERT_EQ(cudaMemcpyAsync(found.data(), out.data(), pairs, cudaMemcpyDeviceToHost, handle),
            cudaSuccess);
  ASSERT_EQ(cudaStreamSynchronize(handle), cudaSuccess);
  const auto* on_host = reinterpret_cast<const Segment<float>*>(grid.samples.data());
  EXPECT_TRUE(same_bytes(found, Runner::plainest().classify<float>(
                                    std::span(on_host, pairs), std::span(on_host + pairs, pairs))));
}

}  // namespace
}  // namespace transect::test
