#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace transect {

namespace detail {
/// Throws `std::bad_alloc`.
void* allocate_host(std::size_t count, std::size_t item_size);
void free_host(void* data, std::size_t bytes) noexcept;
}  // namespace detail

/// A fixed-size array in host memory; converts to `std::span`. Unlike a vector it starts
/// uninitialised, and a large one has huge pages that earlier arrays have used. Together these can
/// halve the time of a large batch.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  Buffer() = default;
  explicit Buffer(std::size_t size)
      : data_(static_cast<T*>(detail::allocate_host(size, sizeof(T)))), size_(size) {}
  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer taken(std::move(other));
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) detail::free_host(data_, size_ * sizeof(T));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* end() const { return data() + size_; }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A copy of a vector, span or buffer.
template <class Items>
[[nodiscard]] auto buffer_of(const Items& items) {
  Buffer<typename Items::value_type> buffer(items.size());
  std::uninitialized_copy(items.begin(), items.end(), buffer.begin());
  return buffer;
}

}  // namespace transect
