#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "algorithms.hpp"
#include "launch.hpp"
#include "sorted.hpp"
#include "transect/device_memory.hpp"

// The part of the launch layer that CUDA and its host twin have in common.
//
// Each also has these device-wide algorithms, which do not wait. They may call a function more than
// once for an item, so it must have no side effect.
//   scan(stream, size, count, starts)         `starts[i]` is the sum of the counts before item i,
//                                             for each i up to and including `size`.
//   select(stream, size, keep, places, count) Lists the items that are kept, and counts them.
//   reduce(stream, size, item, total)         Adds each item to a `Total`, in any grouping.
namespace transect::TRANSECT_KERNELS {

inline constexpr Memory layer_memory = Memory::device;
/// The lanes of a tree's block: a thread loads four float32 at once.
inline constexpr int tree_width = 4;

template <class T>
using Scratch = DeviceBuffer<T>;
/// What a step hands back to the caller.
template <class T>
using Result = DeviceBuffer<T>;
template <template <template <class> class> class Shapes>
using ResultOf = Shapes<DeviceBuffer>;

/// Uninitialised. It may go out of scope while queued steps still use it.
template <class T>
Scratch<T> scratch(Stream& stream, std::size_t size) {
  return Scratch<T>(stream.shared_from_this(), size);
}

template <class T>
Result<T> result(Stream& stream, std::size_t size) {
  return scratch<T>(stream, size);
}

template <class T>
Result<T> kept(Scratch<T> array) {
  return array;
}

/// How many items to take at a time, where a job can be done in passes: within any budget at the 64
/// bytes or so that each needs.
inline std::size_t items_per_pass(const Stream& stream) {
  return std::clamp<std::size_t>(stream.account()->limit / 256, 64, stream.most_items_per_pass());
}

/// Fetches some values with one wait for the stream.
template <class... T>
std::tuple<T...> fetch_all(Stream& stream, const T*... on_device) {
  static_assert((sizeof(T) + ...) <= Stream::most_fetched);
  std::tuple<T...> values;
  std::apply([&](T&... value) { stream.fetch({{&value, on_device, sizeof value}...}); }, values);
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
Scratch<std::uint32_t> selected(Stream& stream, std::size_t size, const Keep& keep,
                                std::uint32_t* count) {
  Scratch<std::uint32_t> places = scratch<std::uint32_t>(stream, size);
  select(stream, size, keep, places.data(), count);
  return places;
}

/// Owner o has the items from `starts[o]` up to `starts[o + 1]`, `total` in all. Calls
/// `step(owner, first, last)` on runs of items that cover them: here, one item to a thread.
template <class Offset, class Step>
void for_each_run(Stream& stream, const Offset* starts, std::size_t owners, std::size_t total,
                  Step step) {
  for_each(stream, total, [=] TRANSECT_STEP(std::size_t i) {
    const std::size_t item = starts[0] + i;
    step(owner_of(starts, owners, item), item, item + 1);
  });
}

void sort(Stream& stream, Scratch<SortKey>& keys, SortBits bits);

}  // namespace transect::TRANSECT_KERNELS
