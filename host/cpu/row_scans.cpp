#include "cpu/row_scans.hpp"

#include <algorithm>

#include "cpu/select.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

/// The ranks of one row of cells after another.
class CellRows {
 public:
  CellRows(const Field& field, std::int32_t first_row)
      : field_(field), next_row_(first_row), upper_(field.columns), lower_(field.columns) {
    advance();
  }

  void advance() {
    std::swap(upper_, lower_);
    field_.rank_rows(next_row_++, 1, lower_);
  }

  /// Calls `visit(column, cell)` in a loop that can be vectorised.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const std::int32_t* __restrict upper = upper_.ranks();
    const std::int32_t* __restrict lower = lower_.ranks();
    for (std::size_t i = 0, count = field_.columns - 1; i < count; ++i) {
      visit(i, rules::Cell{{upper[i], upper[i + 1], lower[i + 1], lower[i]}});
    }
  }

 private:
  const Field& field_;
  std::int32_t next_row_;
  RankRow upper_;
  RankRow lower_;
};

std::size_t rows_per_task(const Field& field) {
  return 32 + (std::size_t{1} << 17) / field.columns;
}

void add_border(const Field& field, std::int32_t first_row, std::int32_t last_row,
                std::vector<rules::BorderSide>& sides) {
  // Which cells count, in the rows above, at and below. A cell that does not pads each end.
  const std::size_t cells = field.columns - 1;
  std::vector<std::uint8_t> above(cells + select_width + 2);
  std::vector<std::uint8_t> here = above;
  std::vector<std::uint8_t> below = above;
  Buffer<std::uint32_t> columns(select_room(cells));
  const std::int32_t first_read = std::max(first_row - 1, 0);
  CellRows rows(field, first_read);
  for (std::int32_t row = first_read - 1; row < last_row; ++row) {
    std::swap(above, here);
    std::swap(here, below);
    if (row + 2 < field.rows) {
      rows.advance();
      rows.for_each([counts = below.data() + 1](std::size_t i, const rules::Cell& cell) {
        counts[i] = cell.has_void() ? 0 : 1;
      });
    } else {
      std::ranges::fill(below, 0);
    }
    const std::uint8_t* own = here.data() + 1;
    const std::uint8_t* across[] = {above.data() + 1, own + 1, below.data() + 1, own - 1};
    for (unsigned side = 0; side < 4 && row >= first_row; ++side) {
      const auto ends = [own, other = across[side]](std::size_t i) { return own[i] > other[i]; };
      for (const std::uint32_t column :
           std::span(columns.data(), select(cells, ends, columns.data()))) {
        sides.push_back(field.border_side(rules::border_key(rules::grid_point(row, column), side)));
      }
    }
  }
}

}  // namespace

Buffer<rules::BorderSide> find_border(const Workers& workers, const Field& field) {
  const std::size_t grain = rows_per_task(field);
  std::vector<std::vector<rules::BorderSide>> parts(field.rows / grain + 1);
  workers.for_ranges(field.rows - 1, grain, [&](std::size_t first, std::size_t last) {
    vectorised(workers.instruction_set(), [&] {
      add_border(field, static_cast<std::int32_t>(first), static_cast<std::int32_t>(last),
                 parts[first / grain]);
    });
  });
  std::size_t size = 0;
  for (const auto& part : parts) size += part.size();
  Buffer<rules::BorderSide> border(size);
  rules::BorderSide* out = border.data();
  for (const auto& part : parts) out = std::ranges::copy(part, out).out;
  return border;
}

std::vector<std::uint64_t> count_segments(const Workers& workers, const Field& field) {
  std::vector<std::uint64_t> counts(field.rows - 1);
  workers.for_ranges(counts.size(), rows_per_task(field), [&](std::size_t first, std::size_t last) {
    CellRows rows(field, static_cast<std::int32_t>(first));
    for (std::size_t row = first; row < last; ++row) {
      rows.advance();
      vectorised(workers.instruction_set(), [&] {
        std::uint64_t count = 0;
        // A side of the border takes about the room of a segment.
        rows.for_each([&count](std::size_t, const rules::Cell& cell) {
          const std::int32_t beside_void = cell.levels().last >= 0 ? cell.levels().size() + 1 : 0;
          count += static_cast<std::uint32_t>(
              cell.has_void() ? beside_void : cell.levels().size() + cell.saddles().size());
        });
        counts[row] = count;
      });
    }
  });
  return counts;
}

}  // namespace transect::cpu
