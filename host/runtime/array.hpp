#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "transect/buffer.hpp"

namespace transect {

/// Like a vector, but `resize` leaves new items uninitialised. The first few lie within the object,
/// so a small job allocates nothing. More have the memory of a `Buffer`, without whose huge
/// pages a sweep over millions of vertices mostly waits for page tables.
template <class T>
class Array {
 public:
  using value_type = T;
  using size_type = std::size_t;
  using reference = T&;
  using const_reference = const T&;

  // Not defaulted, since `Array{}` would then zero the room within.
  Array() {}  // NOLINT(modernize-use-equals-default)
  Array(std::size_t size, const T& item) { assign(size, item); }
  Array(std::initializer_list<T> items) { append(items); }
  Array(const Array& other) { append(other); }
  Array(Array&& other) noexcept { take(other); }
  Array& operator=(Array other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~Array() { release(); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return *place(i); }
  const T& operator[](std::size_t i) const { return *place(i); }
  [[nodiscard]] T& front() { return *place(0); }
  [[nodiscard]] const T& front() const { return *place(0); }
  [[nodiscard]] T& back() { return *place(size_ - 1); }
  [[nodiscard]] const T& back() const { return *place(size_ - 1); }

  void reserve(std::size_t size) {
    if (size > capacity_) [[unlikely]] {
      grow(size);
    }
  }
  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }
  void resize(std::size_t size, T item) {
    const std::size_t kept = std::min(size, size_);
    resize(size);
    std::fill(data_ + kept, end(), item);
  }
  void assign(std::size_t size, T item) {
    clear();
    resize(size, item);
  }
  void clear() { size_ = 0; }
  void push_back(T item) {
    reserve(size_ + 1);
    data_[size_++] = item;
  }
  void pop_back() { --size_; }

  /// The items are not this array's own, here and in `append`.
  template <class Iterator>
  void insert(T* at, Iterator first, Iterator last) {
    const std::ptrdiff_t before = at - data_;
    const std::size_t old_size = size_;
    resize(size_ + (last - first));
    std::copy_backward(data_ + before, data_ + old_size, end());
    std::copy(first, last, data_ + before);
  }
  template <class Items = std::initializer_list<T>>
  void append(const Items& items) {
    insert(end(), items.begin(), items.end());
  }

  template <class Test>
  void erase_if(const Test& test) {
    size_ = std::remove_if(begin(), end(), test) - data_;
  }

 private:
  static constexpr std::size_t room_within = std::max<std::size_t>(16, 384 / sizeof(T));

  [[nodiscard]] T* within() { return reinterpret_cast<T*>(within_); }
  [[nodiscard]] T* place(std::size_t i) const {
    assert(i < size_);  // A sanitizer sees no overrun within the capacity.
    return data_ + i;
  }

  [[gnu::noinline]] void grow(std::size_t size) {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::size_t capacity = std::max(size, 2 * size_);
    void* const larger = detail::allocate_host(capacity, sizeof(T));
    std::memcpy(larger, data_, size_ * sizeof(T));
    release();
    data_ = static_cast<T*>(larger);
    capacity_ = capacity;
  }

  void release() {
    if (capacity_ > room_within) detail::free_host(data_, capacity_ * sizeof(T));
  }

  void take(Array& other) {
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, room_within);
    data_ = std::exchange(other.data_, other.within());
    if (capacity_ > room_within) return;
    std::memcpy(within_, data_, size_ * sizeof(T));
    data_ = within();
  }

  T* data_ = within();
  std::size_t size_ = 0;
  std::size_t capacity_ = room_within;
  alignas(T) std::byte within_[room_within * sizeof(T)];
};

}  // namespace transect
