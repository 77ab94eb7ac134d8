// The bandwidth of each back end, counting the bytes read and those written.
#include <oneapi/tbb/parallel_for.h>

#include <cstring>
#include <vector>

#include "backend_rows.hpp"
#include "rows.hpp"

#ifdef TRANSECT_BENCH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace transect::bench {
namespace {

constexpr std::size_t bytes = std::size_t{1} << 29;  // Far more than any cache holds.

struct Arrays {
  std::vector<std::byte> from = std::vector(bytes, std::byte{1});
  mutable std::vector<std::byte> to = std::vector(bytes, std::byte{0});
};

Prepared copy_in_parts(const Arrays& arrays, std::size_t parts) {
  const auto copy = [&arrays, parts] {
    const std::size_t size = bytes / parts;
    tbb::parallel_for(std::size_t{0}, parts, [&](std::size_t part) {
      std::memcpy(&arrays.to[part * size], &arrays.from[part * size], size);
    });
    return arrays.to.data();
  };
  return {timed(copy), 2.0 * bytes};
}

#ifdef TRANSECT_BENCH_CUDA
/// One copy from the card to itself, or one to it and one back from pageable memory.
Prepared copy_with_gpu(const Arrays& arrays, bool over_bus) {
  const auto card = std::make_shared<DeviceBuffer<std::byte>>(Context::cuda(), 2 * bytes);
  const auto move = [](void* to, const void* from) {
    require(cudaMemcpy(to, from, bytes, cudaMemcpyDefault) == cudaSuccess &&
                cudaDeviceSynchronize() == cudaSuccess,
            "a copy failed");
  };
  move(card->data(), arrays.from.data());
  const auto copy = [=, &arrays] {
    if (over_bus) move(card->data(), arrays.from.data());
    move(over_bus ? arrays.to.data() : card->data() + bytes, card->data());
    return card->data();
  };
  return {timed(copy), 2.0 * bytes};
}
#endif

}  // namespace

void add_copy_rows() {
  const Work<Arrays> work(copy_work, bytes, [] { return Arrays{}; });
  work.add({one_thread}, [](const Arrays& arrays) { return copy_in_parts(arrays, 1); });
  work.add({all_threads},
           [](const Arrays& arrays) { return copy_in_parts(arrays, Context::cpu().threads()); });
#ifdef TRANSECT_BENCH_CUDA
  if (cuda_support().devices.empty()) return;
  work.add({gpu_on_device}, [](const Arrays& arrays) { return copy_with_gpu(arrays, false); });
  work.add({gpu_with_transfers}, [](const Arrays& arrays) { return copy_with_gpu(arrays, true); });
#endif
}

}  // namespace transect::bench
