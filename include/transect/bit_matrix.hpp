#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/device_memory.hpp"

namespace transect {

/// Bit c % 64 of word r * row_words() + c / 64 is entry [r, c]. Bits past a row's end are zero.
template <Memory Where = Memory::host>
struct BitMatrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  BufferIn<Where, std::uint64_t> words;

  [[nodiscard]] std::size_t row_words() const { return (columns + 63) / 64; }
  [[nodiscard]] bool operator()(std::size_t row, std::size_t column) const
    requires(Where == Memory::host)
  {
    return ((words[row * row_words() + column / 64] >> (column % 64)) & 1U) != 0;
  }
};

}  // namespace transect
