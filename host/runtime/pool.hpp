#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <vector>

#include "transect/buffer.hpp"

namespace transect {

/// Room for many arrays, cut from blocks large enough for huge pages. Thread-safe.
template <class T>
class Pool {
 public:
  T* take(std::size_t count) {
    constexpr std::size_t largest_block = (std::size_t{16} << 20) / sizeof(T);
    const std::scoped_lock lock(mutex_);
    if (blocks_.empty() || blocks_.back().size() - used_ < count) {
      const std::size_t grown = 8 * (blocks_.empty() ? count : blocks_.back().size());
      blocks_.emplace_back(std::max(count, std::min(grown, largest_block)));
      used_ = 0;
    }
    used_ += count;
    return blocks_.back().data() + (used_ - count);
  }

 private:
  std::mutex mutex_;
  std::vector<Buffer<T>> blocks_;
  std::size_t used_ = 0;
};

}  // namespace transect
