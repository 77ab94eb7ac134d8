#pragma once

#include <cstdint>

#include "launch.hpp"
#include "sorted.hpp"
#include "transect/device_memory.hpp"

// The part of the launch layer that CUDA and its host twin have in common.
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

/// Waits for the stream, and fetches one value.
template <class T>
T fetch(Stream& stream, const T* on_device) {
  T value;
  stream.download(&value, on_device, sizeof value);
  stream.synchronize();
  return value;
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

/// An exclusive prefix sum, in place. Exists for 32 and 64 unsigned bits.
template <class T>
void prefix_sum(Stream& stream, T* values, std::size_t size);

void sort(Stream& stream, SortKey* keys, std::size_t size);

/// Waits for the stream.
rules::Extremes<double> combine(Stream& stream, DeviceSpan<const rules::Extremes<double>> parts);

}  // namespace transect::TRANSECT_KERNELS
