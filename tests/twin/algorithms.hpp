#pragma once

#include <numeric>
#include <vector>

#include "kernels/primitives/sums.hpp"
#include "launch.hpp"

// kernels/cuda/algorithms.hpp, for host threads.

namespace transect::twin {

/// Queues `use(items)`, with `item(i)` for each i. As in CUB, an item may be worked out twice.
template <class T, class Item, class Use>
void queue_algorithm(Executor& executor, std::size_t size, const Item& item, const Use& use) {
  executor.queue([=, seed = executor.next_seed()] {
    std::vector<T> items(size);
    if (size > 0) items[0] = static_cast<T>(item(0));
    run_shuffled(size, seed, [&](std::size_t i) { items[i] = static_cast<T>(item(i)); });
    use(items);
  });
  executor.account()->count(&GpuCounts::algorithms);
}

template <class T, class Count>
void scan(Executor& executor, std::size_t size, const Count& count, T* starts) {
  queue_algorithm<T>(executor, size, count, [=](const std::vector<T>& counts) {
    starts[0] = 0;
    std::inclusive_scan(counts.begin(), counts.end(), starts + 1, AddCounts{});
  });
}

template <class Keep>
void select(Executor& executor, std::size_t size, const Keep& keep, std::uint32_t* places,
            std::uint32_t* count) {
  queue_algorithm<std::uint8_t>(executor, size, keep, [=](const std::vector<std::uint8_t>& kept) {
    *count = 0;
    for (std::uint32_t i = 0; i < size; ++i) {
      if (kept[i] != 0) places[(*count)++] = i;
    }
  });
}

template <class Total, class Item>
void reduce(Executor& executor, std::size_t size, const Item& item, Total* total) {
  queue_algorithm<Total>(executor, size, item, [=](const std::vector<Total>& items) {
    *total = std::accumulate(items.rbegin(), items.rend(), Total{}, AddTotals{});
  });
}

}  // namespace transect::twin
