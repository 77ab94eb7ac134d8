#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#include "transect/buffer.hpp"
#include "transect/context.hpp"

namespace transect {

enum class Memory : std::uint8_t { host, device };

namespace detail {
class Gpu;

/// Owns bytes on the card, which go back to the pool in stream order.
class DeviceAllocation {
 public:
  DeviceAllocation() = default;
  DeviceAllocation(std::shared_ptr<Gpu> gpu, std::size_t count, std::size_t item_size);

  [[nodiscard]] void* data() const { return data_.get(); }
  [[nodiscard]] std::size_t bytes() const { return data_ ? data_.get_deleter().bytes : 0; }

 private:
  struct Release {
    std::shared_ptr<Gpu> gpu;
    std::size_t bytes;
    std::size_t period;  // Of the counts that it was allocated in.
    void operator()(void* data) const;
  };

  std::unique_ptr<void, Release> data_;
};

const std::shared_ptr<Gpu>& gpu_of(const Context& context);
void copy_to_device(const Context& context, void* to, const void* from, std::size_t bytes);
void copy_to_host(const Context& context, void* to, const void* from, std::size_t bytes);
}  // namespace detail

/// A view of device memory. Host code cannot index it.
template <class T>
class DeviceSpan {
 public:
  DeviceSpan() = default;
  explicit DeviceSpan(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  DeviceSpan(const DeviceSpan<Mutable>& other) : data_(other.data()), size_(other.size()) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// An uninitialised array in device memory, allocated and freed in the order of the context's
/// stream. Converts to `DeviceSpan`.
template <class T>
class DeviceBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  DeviceBuffer() = default;
  /// Throws `Unavailable` without a GPU, and `OutOfDeviceMemory`.
  DeviceBuffer(const Context& context, std::size_t size)
      : DeviceBuffer(detail::gpu_of(context), size) {}
  DeviceBuffer(std::shared_ptr<detail::Gpu> gpu, std::size_t size)
      : allocation_(std::move(gpu), size, sizeof(T)) {}

  [[nodiscard]] std::size_t size() const { return allocation_.bytes() / sizeof(T); }
  [[nodiscard]] T* data() { return static_cast<T*>(allocation_.data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(allocation_.data()); }
  [[nodiscard]] DeviceSpan<T> span() { return DeviceSpan<T>(data(), size()); }
  [[nodiscard]] DeviceSpan<const T> span() const { return DeviceSpan<const T>(data(), size()); }
  operator DeviceSpan<T>() { return span(); }
  operator DeviceSpan<const T>() const { return span(); }

 private:
  detail::DeviceAllocation allocation_;
};

/// The view and the array for each kind of memory.
template <Memory Where, class T>
using SpanIn = std::conditional_t<Where == Memory::host, std::span<T>, DeviceSpan<T>>;
template <Memory Where, class T>
using BufferIn = std::conditional_t<Where == Memory::host, Buffer<T>, DeviceBuffer<T>>;

/// An uninitialised array in either kind of memory.
template <Memory Where, class T>
[[nodiscard]] BufferIn<Where, T> allocate([[maybe_unused]] const Context& context,
                                          std::size_t size) {
  if constexpr (Where == Memory::host) {
    return Buffer<T>(size);
  } else {
    return DeviceBuffer<T>(context, size);
  }
}

/// Copies a host array to the card, and waits until the array may be changed again.
template <std::ranges::contiguous_range Range, class T = std::ranges::range_value_t<Range>>
[[nodiscard]] DeviceBuffer<T> upload(const Context& context, const Range& items) {
  DeviceBuffer<T> copy(context, std::ranges::size(items));
  detail::copy_to_device(context, copy.data(), std::ranges::data(items), copy.size() * sizeof(T));
  return copy;
}

/// Waits for the work queued on the context's stream, and copies a device array to the host.
template <class T>
[[nodiscard]] Buffer<std::remove_const_t<T>> download(const Context& context, DeviceSpan<T> items) {
  Buffer<std::remove_const_t<T>> copy(items.size());
  detail::copy_to_host(context, copy.data(), items.data(), items.size() * sizeof(T));
  return copy;
}

template <class T>
[[nodiscard]] Buffer<T> download(const Context& context, const DeviceBuffer<T>& items) {
  return download(context, items.span());
}

}  // namespace transect
