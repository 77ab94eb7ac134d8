#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "transect/buffer.hpp"

namespace transect {

/// Sets of numbers, each led by its lowest member. At first each number is alone.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : above_(count) {
    std::iota(above_.begin(), above_.end(), 0);
  }

  std::size_t leader(std::size_t member) {
    while (above_[member] != member) member = above_[member] = above_[above_[member]];
    return member;
  }

  void unite(std::size_t one, std::size_t other) {
    const auto [low, high] = std::minmax({leader(one), leader(other)});
    above_[high] = static_cast<std::uint32_t>(low);
  }

 private:
  Buffer<std::uint32_t> above_;
};

}  // namespace transect
