#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "transect/buffer.hpp"

namespace transect::polygon {

template <class T>
struct ArrayAllocator {
  using value_type = T;

  ArrayAllocator() = default;
  template <class Other>
  ArrayAllocator(const ArrayAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(detail::allocate_host(count, sizeof(T)));
  }
  void deallocate(T* items, std::size_t count) { detail::free_host(items, count * sizeof(T)); }
  void construct(T* item) { ::new (item) T; }
  bool operator==(const ArrayAllocator&) const = default;
};

/// A vector with the memory of a `Buffer`: `resize` leaves new items uninitialised, and a large one
/// has huge pages, without which a sweep over millions of vertices mostly waits for page tables.
template <class T>
using Array = std::vector<T, ArrayAllocator<T>>;

}  // namespace transect::polygon
