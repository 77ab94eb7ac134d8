#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "kernels/primitives/sorted.hpp"
#include "transect/device_memory.hpp"

// The part of an executor that CUDA and its host twin have in common.
namespace transect::TRANSECT_EXECUTOR {

inline constexpr Memory executor_memory = Memory::device;
/// The lanes of a tree's block: a thread loads four float32 at once.
inline constexpr int tree_width = 4;

template <class T>
using Scratch = DeviceBuffer<T>;
/// What a step hands back to the caller.
template <class T>
using Result = DeviceBuffer<T>;

/// Uninitialised. It may go out of scope while queued steps still use it.
template <class T>
Scratch<T> scratch(Executor& executor, std::size_t size) {
  return Scratch<T>(executor.shared_from_this(), size);
}

template <class T>
Result<T> result(Executor& executor, std::size_t size) {
  return scratch<T>(executor, size);
}

template <class T>
Result<T> kept(Scratch<T> array) {
  return array;
}

/// How many items to take at a time, where a job can be done in passes: within any budget at the 64
/// bytes or so that each needs.
inline std::size_t items_per_pass(const Executor& executor) {
  return std::clamp<std::size_t>(executor.account()->limit / 256, 64,
                                 executor.most_items_per_pass());
}

/// Fetches some values with one wait for the stream.
template <class... T>
std::tuple<T...> fetch_all(Executor& executor, const T*... on_device) {
  static_assert((sizeof(T) + ...) <= Executor::most_fetched);
  std::tuple<T...> values;
  std::apply([&](T&... value) { executor.fetch({{&value, on_device, sizeof value}...}); }, values);
  return values;
}

/// How many items to make room for without waiting: `most`, since the exact number is on the
/// device. `shift` says where in its word that number lies.
template <class T>
std::size_t room_for(const T* /*exact*/, std::size_t most, int /*shift*/ = 0) {
  return most;
}

/// The places of the items that are kept, in order, and `*count` their number.
template <class Keep>
Scratch<std::uint32_t> selected(Executor& executor, std::size_t size, const Keep& keep,
                                std::uint32_t* count) {
  Scratch<std::uint32_t> places = scratch<std::uint32_t>(executor, size);
  select(executor, size, keep, places.data(), count);
  return places;
}

/// Owner o has the items from `starts[o]` up to `starts[o + 1]`, `total` in all. Calls
/// `step(owner, first, last)` on runs of items that cover them: here, one item to a thread.
template <class Offset, class Step>
void for_each_run(Executor& executor, const Offset* starts, std::size_t owners, std::size_t total,
                  Step step) {
  for_each(executor, total, [=] TRANSECT_STEP(std::size_t i) {
    const std::size_t item = starts[0] + i;
    step(owner_of(starts, owners, item), item, item + 1);
  });
}

void sort(Executor& executor, Scratch<SortKey>& keys, SortBits bits);

}  // namespace transect::TRANSECT_EXECUTOR
