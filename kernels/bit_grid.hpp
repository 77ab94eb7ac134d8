#pragma once

#include "layer.hpp"
#include "transect/rules/cell.hpp"

namespace transect::TRANSECT_KERNELS {

/// The shape of a grid of flags, a bit each, in which every row starts a new 64-bit word.
struct BitGrid {
  std::size_t rows;
  std::size_t row_words;

  BitGrid(std::size_t row_count, std::size_t columns)
      : rows(row_count), row_words((columns + 63) / 64) {}

  [[nodiscard]] TRANSECT_RULE std::size_t words() const { return rows * row_words; }

  [[nodiscard]] TRANSECT_RULE bool has_room_for(rules::GridPoint flag) const {
    return (flag / rules::next_row < rows) & (flag % rules::next_row < 64 * row_words);
  }
  [[nodiscard]] TRANSECT_RULE std::size_t word_of(rules::GridPoint flag) const {
    return flag / rules::next_row * row_words + flag % rules::next_row / 64;
  }
  [[nodiscard]] TRANSECT_RULE bool test(const std::uint64_t* bits, rules::GridPoint flag) const {
    return (bits[word_of(flag)] >> flag % 64 & 1) != 0;
  }

  /// A word's flags, each replaced by that of the next column; or of the one before.
  [[nodiscard]] TRANSECT_RULE std::uint64_t from_right(const std::uint64_t* bits,
                                                       std::size_t word) const {
    return bits[word] >> 1 | ((word + 1) % row_words != 0 ? bits[word + 1] << 63 : 0);
  }
  [[nodiscard]] TRANSECT_RULE std::uint64_t from_left(const std::uint64_t* bits,
                                                      std::size_t word) const {
    return bits[word] << 1 | (word % row_words != 0 ? bits[word - 1] >> 63 : 0);
  }
};

/// The flags that are set, row by row.
struct FlagList {
  Scratch<rules::GridPoint> points;
  Scratch<std::uint64_t> before;  ///< How many are set before each word.
};

[[nodiscard]] FlagList list_flags(Stream& stream, BitGrid grid, const std::uint64_t* bits);

}  // namespace transect::TRANSECT_KERNELS
