#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>
#include <tuple>

#include "cpu/batch.hpp"
#include "cpu/steps/intrinsics.hpp"
#include "kernels/primitives/sorted.hpp"
#include "kernels/primitives/sums.hpp"
#include "runtime/spill.hpp"
#include "runtime/workers.hpp"
#include "transect/device_memory.hpp"
#include "transect/vectorised.hpp"

// The CPU as a model of kernels/executor.hpp. Closing polygons, tracing iso functions and building
// trees have no sequential form that is much better than the GPU's, so the CPU runs those steps as
// they are.
#define TRANSECT_EXECUTOR cpu::steps

namespace transect::cpu::steps {

struct Executor {
  const Workers& workers;
  /// If set, large arrays lie in its files, and steps run on one thread at its pace.
  Spill* spill = nullptr;

  template <class Batch>
  void run(const Batch& batch) const {
    cpu::run(workers, batch);
  }
};

inline constexpr Memory executor_memory = Memory::host;
/// The lanes of a tree's block: the float32 in an AVX2 vector. Blocks of 16 take a quarter fewer
/// steps, but more time.
inline constexpr int tree_width = 8;

template <class T>
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Executor& executor, std::size_t size) : size_(size) {
    if (executor.spill != nullptr && size * sizeof(T) >= Spill::smallest_array) {
      on_disk_ = executor.spill->map(size * sizeof(T));
    } else {
      in_memory_ = Buffer<T>(size);
    }
  }

  [[nodiscard]] std::size_t size() const { return data() != nullptr ? size_ : 0; }
  [[nodiscard]] T* data() { return on_disk_ ? static_cast<T*>(on_disk_.get()) : in_memory_.data(); }
  [[nodiscard]] const T* data() const {
    return on_disk_ ? static_cast<const T*>(on_disk_.get()) : in_memory_.data();
  }

  /// As a result. The executor has no spill.
  friend Buffer<T> kept(Scratch array) { return std::move(array.in_memory_); }

 private:
  Buffer<T> in_memory_;
  std::shared_ptr<void> on_disk_;
  std::size_t size_ = 0;
};

template <class T>
using Result = Buffer<T>;

template <class T>
Scratch<T> scratch(Executor& executor, std::size_t size) {
  return {executor, size};
}

template <class T>
Result<T> result(Executor& /*executor*/, std::size_t size) {
  return Result<T>(size);
}

template <class... T>
std::tuple<T...> fetch_all(Executor& /*executor*/, const T*... values) {
  return {*values...};
}

template <class T>
std::size_t room_for(const T* exact, std::size_t /*most*/, int shift = 0) {
  return static_cast<std::uint32_t>(*exact >> shift);
}

/// As many as keep a pass's arrays in the threads' second-level caches.
inline std::size_t items_per_pass(const Executor& executor) {
  return (std::size_t{1} << 15) * executor.workers.threads();
}

/// Calls `body(first, last)` on consecutive ranges that cover [first, last).
template <class Body>
void at_pace(Executor& executor, std::size_t first, std::size_t last, const Body& body) {
  for (Spill::Pace pace(executor.spill); first < last; pace.end_stride()) {
    const std::size_t end = first + std::min(pace.stride(), last - first);
    body(first, end);
    first = end;
  }
}

inline constexpr std::size_t step_grain = 4096;

/// The same for [0, size), on all threads. Without a spill, ranges start at multiples of the grain.
template <class Body>
void for_ranges(Executor& executor, std::size_t size, const Body& body) {
  executor.workers.for_ranges(
      size, executor.spill != nullptr ? size : step_grain,
      [&](std::size_t first, std::size_t last) {
        at_pace(executor, first, last, [&](std::size_t begin, std::size_t end) {
          vectorised(executor.workers.instruction_set(), [&] { body(begin, end); });
        });
      });
}

template <int Registers = 255, class Step>
void for_each(Executor& executor, std::size_t size, const Step& step) {
  for_ranges(executor, size, [&](std::size_t first, std::size_t last) {
    Step own = step;  // A copy that no store can reach stays in registers.
                      // As on a GPU, no call reads what another writes, except through atomics.
#pragma GCC ivdep
    for (std::size_t i = first; i < last; ++i) own(i);
  });
}

template <class Offset, class Step>
void for_each_run(Executor& executor, const Offset* starts, std::size_t owners, std::size_t total,
                  const Step& step) {
  for_ranges(executor, total, [&](std::size_t first, std::size_t last) {
    Step own = step;
    first += starts[0];
    last += starts[0];
    for (std::size_t owner = owner_of(starts, owners, first); first < last; ++owner) {
      const std::size_t end = std::min(static_cast<std::size_t>(starts[owner + 1]), last);
      if (first < end) own(owner, first, end);
      first = end;
    }
  });
}

/// An exclusive prefix sum, in place. Returns the total.
template <class T>
T prefix_sum(Executor& executor, T* values, std::size_t size) {
  std::uint64_t sum = 0;
  at_pace(executor, 0, size, [&](std::size_t first, std::size_t last) {
    std::uint64_t own = sum;
    for (std::size_t i = first; i < last; ++i) {
      const T count = values[i];
      values[i] = static_cast<T>(own);
      own += count;
    }
    sum = own;
  });
  return static_cast<T>(std::min<std::uint64_t>(sum, std::numeric_limits<T>::max()));
}

template <class T, class Count>
void scan(Executor& executor, std::size_t size, const Count& count, T* starts) {
  for_each(executor, size, [=](std::size_t i) { starts[i] = static_cast<T>(count(i)); });
  starts[size] = prefix_sum(executor, starts, size);
}

template <class Keep>
Scratch<std::uint32_t> selected(Executor& executor, std::size_t size, const Keep& keep,
                                std::uint32_t* count) {
  Scratch<std::uint32_t> numbers(executor, size + 1);
  std::uint32_t* starts = numbers.data();
  scan(executor, size, [=](std::size_t i) -> bool { return keep(i); }, starts);
  *count = starts[size];
  Scratch<std::uint32_t> buffer(executor, *count);
  std::uint32_t* places = buffer.data();
  for_each(executor, *count != 0 ? size : 0, [=](std::size_t i) {
    if (starts[i] != starts[i + 1]) places[starts[i]] = static_cast<std::uint32_t>(i);
  });
  return buffer;
}

/// In parts of a fixed length, so that a sum's rounding does not depend on the threads.
template <class Total, class Item>
void reduce(Executor& executor, std::size_t size, const Item& item, Total* total) {
  Scratch<Total> buffer(executor, (size + step_grain - 1) / step_grain);
  Total* parts = buffer.data();
  for_ranges(executor, size, [&](std::size_t first, std::size_t last) {
    for (; first < last; first += step_grain) {
      Total part;
      for (std::size_t i = first; i < std::min(first + step_grain, last); ++i) part.add(item(i));
      parts[first / step_grain] = part;
    }
  });
  *total = std::accumulate(parts, parts + buffer.size(), Total{}, AddTotals{});
}

void sort(Executor& executor, Scratch<SortKey>& array, SortBits bits);

}  // namespace transect::cpu::steps
