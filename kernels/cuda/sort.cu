#include <cub/device/device_radix_sort.cuh>

#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// Tells CUB that a key is one number of 128 bits.
struct KeyWords {
  __host__ __device__ ::cuda::std::tuple<std::uint64_t&, std::uint64_t&> operator()(
      SortKey& key) const {
    return {key.major, key.minor};
  }
};

}  // namespace

void sort(Executor& executor, Scratch<SortKey>& keys, SortBits bits) {
  if (keys.size() < 2) return;
  Scratch<SortKey> spare = scratch<SortKey>(executor, keys.size());
  cub::DoubleBuffer<SortKey> both(keys.data(), spare.data());
  with_cub(executor, [&](void* room, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(room, bytes, both, keys.size(), KeyWords{},
                                          64 - bits.minor, 64 + bits.major, executor.handle());
  });
  if (both.Current() == spare.data()) keys = std::move(spare);
}

}  // namespace transect::TRANSECT_EXECUTOR
