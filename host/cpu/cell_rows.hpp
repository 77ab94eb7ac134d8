#pragma once

#include <algorithm>
#include <utility>

#include "cpu/field.hpp"

namespace transect::cpu {

/// The ranks above and below one row of cells after another, or several if they are folded.
class CellRows {
 public:
  explicit CellRows(const Field& field)
      : field_(field),
        upper_(field.columns, RankRow::fold(field.columns, field.rows + 1)),
        lower_(field.columns, upper_.rows()) {}

  [[nodiscard]] const RankRow& upper() const { return upper_; }
  [[nodiscard]] const RankRow& lower() const { return lower_; }

  /// Goes down some rows of samples as if voids lay all round them. Calls `visit(row)` with the
  /// first row of `lower()`.
  template <class Visit>
  void sweep(std::int32_t first_row, std::int32_t last_row, const Visit& visit) {
    upper_.forget();
    lower_.clear();
    for (std::int32_t row = first_row; row <= last_row + 1; row += lower_.rows()) {
      std::swap(upper_, lower_);
      field_.rank_rows(row, std::min(lower_.rows(), last_row + 1 - row), lower_);
      upper_.move_down_to(lower_);
      visit(row);
    }
  }

 private:
  const Field& field_;
  RankRow upper_;
  RankRow lower_;
};

inline rules::Cell cell_at(const std::int32_t* upper, const std::int32_t* lower,
                           std::size_t column) {
  return {{upper[column], upper[column + 1], lower[column + 1], lower[column]}};
}

}  // namespace transect::cpu
