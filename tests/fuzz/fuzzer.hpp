#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <span>
#include <string_view>

namespace transect::fuzz {

/// Turns a fuzzer's bytes into choices, one byte each. After the last byte, each is the first
/// option.
class Choices {
 public:
  explicit Choices(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool used_up() const { return bytes_.empty(); }

  /// From 0 up to `count`, which is at most 256.
  int below(int count) {
    if (used_up()) return 0;
    const int byte = bytes_[0];
    bytes_ = bytes_.subspan(1);
    return byte % count;
  }

  template <class T>
  T one_of(std::initializer_list<T> options) {
    return options.begin()[below(static_cast<int>(options.size()))];
  }

 private:
  std::span<const std::uint8_t> bytes_;
};

/// Stops the fuzzer, which then saves its input.
inline void expect(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "broken: " << what << '\n';
  std::abort();
}

/// Each fuzzer defines this.
void try_input(std::span<const std::uint8_t> bytes);

}  // namespace transect::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  transect::fuzz::try_input({data, size});
  return 0;
}
