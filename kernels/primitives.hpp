#pragma once

#include <cstdint>

#include "launch.hpp"
#include "transect/device_memory.hpp"

// What steps are built from, besides `for_each`.
namespace transect::TRANSECT_KERNELS {

/// Uninitialised. It may go out of scope while queued steps still use it.
template <class T>
DeviceBuffer<T> scratch(Stream& stream, std::size_t size) {
  return DeviceBuffer<T>(stream.shared_from_this(), size);
}

/// Waits for the stream, and fetches one value.
template <class T>
T fetch(Stream& stream, const T* on_device) {
  T value;
  stream.download(&value, on_device, sizeof value);
  stream.synchronize();
  return value;
}

/// An exclusive prefix sum, in place. Exists for 32 and 64 unsigned bits.
template <class T>
void prefix_sum(Stream& stream, DeviceSpan<T> values);

/// Waits for the stream.
rules::Extremes<double> combine(Stream& stream, DeviceSpan<const rules::Extremes<double>> parts);

/// Item i owns the numbers from `starts[i]` up to `starts[i + 1]`.
template <class T>
struct Numbering {
  DeviceBuffer<T> starts;
  T total;
};

/// Gives each item `count(i)` consecutive numbers, in the order of the items. Waits for the total.
template <class T, class Count>
Numbering<T> number(Stream& stream, std::size_t size, Count count) {
  DeviceBuffer<T> buffer = scratch<T>(stream, size + 1);
  T* starts = buffer.data();
  for_each(stream, size + 1, [=] TRANSECT_STEP(std::size_t i) {
    starts[i] = i < size ? static_cast<T>(count(i)) : 0;
  });
  prefix_sum(stream, buffer.span());
  const T total = fetch(stream, starts + size);
  return {std::move(buffer), total};
}

}  // namespace transect::TRANSECT_KERNELS
