#pragma once

#include "kernels/executor.hpp"
#include "transect/rules/cell.hpp"

namespace transect::TRANSECT_EXECUTOR {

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

struct CountedFlags {
  BitGrid grid;
  Scratch<std::uint64_t> bits;
  Scratch<std::uint32_t> before;  ///< How many are set before each word, and then in all.
};

[[nodiscard]] CountedFlags count_flags(Executor& executor, BitGrid grid,
                                       Scratch<std::uint64_t> flags);

/// The flags that are set, row by row, given their total. That is less than 2^32 - 1.
[[nodiscard]] Scratch<rules::GridPoint> list_flags(Executor& executor, const CountedFlags& flags,
                                                   std::size_t total);

}  // namespace transect::TRANSECT_EXECUTOR
