#pragma once

#include <cstddef>
#include <cstdint>

namespace transect::bench {

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard distributions differ between libraries;
/// these give the same numbers everywhere, which a stored hash needs.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): nothing is drawn from an empty range.
  std::size_t index(std::size_t size) { return bits() % size; }
  /// Both bounds included.
  int integer(int low, int high) { return low + static_cast<int>(index(high - low + 1)); }
  bool one_in(std::size_t count) { return index(count) == 0; }
  double real(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }

 private:
  std::uint64_t state_;
};

}  // namespace transect::bench
