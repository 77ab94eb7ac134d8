#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "cpu/select.hpp"
#include "transect/buffer.hpp"
#include "transect/rules/cell.hpp"

namespace transect::cpu {

/// The ranks of one row of samples, between voids: one before, and enough after for `select`.
///
/// Most of a map is far from any line. So the row notes which of its pieces have one rank
/// throughout; ranking another row into it can then leave them be, and tests can pass them over.
///
/// Rows too short for a vector loop may be folded: several lie end to end, a power of two apart.
class RankRow {
 public:
  static constexpr std::int32_t piece = 128;
  static constexpr std::int32_t mixed = -2;

  static constexpr std::int32_t most_folded = 1024;  ///< Places, with the voids between rows.

  /// It must be cleared, or have its ranks forgotten, before use.
  explicit RankRow(std::int32_t columns, std::int32_t rows = 1)
      : rows_(rows),
        pitch_(rows == 1 ? columns : 1 << column_bits(columns)),
        padded_((size() / select_width + 1) * select_width + 2),
        flat_(padded_.size() / piece + 1) {}

  /// Enough for the columns and a void.
  static unsigned column_bits(std::int32_t columns) {
    return std::bit_width(static_cast<std::uint32_t>(columns));
  }
  /// How many of a grid's rows are best folded.
  static std::int32_t fold(std::int32_t columns, std::int32_t rows) {
    return columns < piece / 2 ? std::min(most_folded >> column_bits(columns), rows) : 1;
  }

  [[nodiscard]] std::int32_t rows() const { return rows_; }
  [[nodiscard]] std::int32_t pitch() const { return pitch_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(rows_) * pitch_; }

  /// Becomes the rows just above those of `lower`, having held the rows before them.
  void move_down_to(const RankRow& lower) {
    if (rows_ == 1) return;
    const std::int32_t rest = (rows_ - 1) * pitch_;
    std::copy_n(ranks() + rest, pitch_, ranks());
    std::copy_n(lower.ranks(), rest, ranks() + pitch_);
  }

  /// Makes voids of all but the first so many folded rows and columns.
  void keep(std::int32_t rows, std::int32_t columns) {
    std::int32_t* all = ranks();
    for (std::int32_t i = 0, size = rows_ * pitch_, end = rows * pitch_, mask = pitch_ - 1;
         i < size; ++i) {
      all[i] = (i < end) & ((i & mask) < columns) ? all[i] : rules::void_rank;
    }
    std::ranges::fill(flat_, mixed);
  }

  /// Readies it to be written whole.
  void forget() {
    padded_[0] = rules::void_rank;
    std::fill(ranks() + size(), padded_.end(), rules::void_rank);
    std::ranges::fill(flat_, mixed);
  }

  /// Makes every sample a void.
  void clear() {
    forget();
    std::fill_n(ranks(), size(), rules::void_rank);
  }

  [[nodiscard]] std::size_t padded_size() const { return padded_.size(); }
  [[nodiscard]] const std::int32_t* padded() const { return padded_.data(); }
  [[nodiscard]] const std::int32_t* ranks() const { return padded_.data() + 1; }
  [[nodiscard]] std::int32_t* ranks() { return padded_.data() + 1; }
  /// The rank throughout the piece that holds a column, or `mixed`.
  [[nodiscard]] std::int32_t flat(std::size_t column) const { return flat_[column / piece]; }
  void set_flat(std::size_t column, std::int32_t rank) { flat_[column / piece] = rank; }

 private:
  std::int32_t rows_;
  std::int32_t pitch_;
  Buffer<std::int32_t> padded_;
  Buffer<std::int32_t> flat_;
};

}  // namespace transect::cpu
