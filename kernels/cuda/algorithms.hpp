#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "kernels/primitives/sums.hpp"
#include "launch.hpp"

// The device-wide algorithms of device_arrays.hpp, from CUB.
namespace transect::TRANSECT_EXECUTOR {

/// Calls `algorithm(scratch, bytes)` as CUB asks: once to learn the bytes, and once to queue it.
template <class Algorithm>
void with_cub(Executor& executor, const Algorithm& algorithm) {
  const OnDevice scope(executor.device());
  forget_error();  // The caller's own. One that breaks the device comes back at once.
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  DeviceBuffer<std::byte> scratch(executor.shared_from_this(), std::max<std::size_t>(bytes, 1));
  check(algorithm(scratch.data(), bytes));
  executor.account()->count(&GpuCounts::algorithms);
}

/// Host code cannot ask a device lambda what it returns, so this says it.
template <class T, class Item>
struct ItemOrZero {
  Item item;
  std::size_t size;

  __device__ T operator()(std::size_t i) const { return i < size ? static_cast<T>(item(i)) : T{}; }
};

template <class T, class Item>
auto items_of(std::size_t size, const Item& item) {
  using Numbers = thrust::counting_iterator<std::size_t>;
  return thrust::transform_iterator<ItemOrZero<T, Item>, Numbers, T, T>(Numbers(0), {item, size});
}

template <class T, class Count>
void scan(Executor& executor, std::size_t size, const Count& count, T* starts) {
  with_cub(executor, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, items_of<T>(size, count), starts,
                                          AddCounts{}, T{0}, size + 1, executor.handle());
  });
}

template <class Keep>
void select(Executor& executor, std::size_t size, const Keep& keep, std::uint32_t* places,
            std::uint32_t* count) {
  with_cub(executor, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<std::uint32_t>(0),
                                      items_of<bool>(size, keep), places, count, size,
                                      executor.handle());
  });
}

template <class Total, class Item>
void reduce(Executor& executor, std::size_t size, const Item& item, Total* total) {
  with_cub(executor, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, items_of<Total>(size, item), total, size,
                                     AddTotals{}, Total{}, executor.handle());
  });
}

}  // namespace transect::TRANSECT_EXECUTOR
