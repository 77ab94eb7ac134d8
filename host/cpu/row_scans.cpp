#include "cpu/row_scans.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/cell_rows.hpp"
#include "cpu/select.hpp"
#include "runtime/array.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

/// Calls `task(number, first, last)` on ranges of the rows of cells, on all threads.
template <class Task>
void for_row_ranges(const Workers& workers, const Field& field, std::int32_t height,
                    const Task& task) {
  workers.for_each((field.rows - 2) / height + 1, [&](std::size_t number) {
    const auto first = static_cast<std::int32_t>(number * height);
    vectorised(workers.instruction_set(),
               [&] { task(number, first, std::min(first + height, field.rows - 1)); });
  });
}

std::int32_t rows_per_task(const Field& field) { return 32 + (1 << 17) / field.columns; }

/// Writes `value(cell)` for the current cells, `pitch` to a row. A row's last has a void.
template <class T, class Value>
void tabulate_cells(const CellRows& rows, T* __restrict out, const Value& value) {
  const std::int32_t* __restrict upper = rows.upper().ranks();
  const std::int32_t* __restrict lower = rows.lower().ranks();
  for (std::size_t i = 0, count = rows.lower().size(); i < count; ++i) {
    out[i] = value(cell_at(upper, lower, i));
  }
}

/// The border of some rows of cells, from a byte for each cell with a bit for each of its sides.
class BorderRows {
 public:
  BorderRows(const Field& field, std::int32_t first_row, std::int32_t last_row)
      : field_(field), first_row_(first_row) {
    CellRows rows(field);
    pitch_ = rows.lower().pitch();
    size_ = static_cast<std::size_t>(last_row - first_row) * pitch_;
    // Two rows come before the first, and what follows the last has room for any fold or `select`.
    const std::size_t room = size_ + 4 * pitch_ + rows.lower().size() + select_width;
    cells_.resize(room, 0);
    sides_.resize(room, 0);
    rows.sweep(std::max(first_row - 1, 0), std::min(last_row + 1, field.rows - 1),
               [&](std::int32_t row) {
                 tabulate_cells(rows, &cells_[(row + 1 - first_row) * pitch_], describe);
               });
    find_sides();
    list_seams(last_row - first_row);
  }

  void list(Array<rules::BorderSide>& out) const {
    const std::uint8_t* listed = cells_.data() + 2 * pitch_;
    Buffer<std::uint32_t> all(select_room(size_));
    const auto has_any = [listed](std::size_t i) { return listed[i] != 0; };
    for (std::span cells(all.data(), select(size_, has_any, all.data())); !cells.empty();) {
      const std::size_t row = cells.front() / pitch_;
      const auto below = std::ranges::find_if(
          cells, [&](std::uint32_t cell) { return cell >= (row + 1) * pitch_; });
      for (unsigned side = 0; side < 4; ++side) {
        for (const std::uint32_t cell : std::span(cells.begin(), below)) {
          if ((listed[cell] >> side & 1) == 0) continue;
          const auto at = rules::grid_point(static_cast<std::int64_t>(first_row_ + row),
                                            static_cast<std::int64_t>(cell - row * pitch_));
          out.push_back(field_.border_side(rules::border_key(at, side)));
          out.back().skipped = skipped_after(cell + 2 * pitch_, side);
        }
      }
      cells = {below, cells.end()};
    }
  }

 private:
  static constexpr std::uint8_t counts = 16;

  /// `counts` unless it has a void, and the sides that no level crosses.
  static std::uint8_t describe(const rules::Cell& cell) {
    unsigned bits = counts;
    for (unsigned side = 0; side < 4; ++side) {
      bits |= cell.rank[side] == cell.rank[(side + 1) % 4] ? 1U << side : 0;
    }
    return cell.has_void() ? 0 : bits;
  }

  /// Leaves in `cells_` the sides to be listed.
  void find_sides() {
    std::uint8_t* __restrict cells = cells_.data();
    std::uint8_t* __restrict sides = sides_.data();
    const std::size_t pitch = pitch_;
    const std::size_t end = 2 * pitch + size_;
    for (std::size_t i = 2 * pitch; i < end; ++i) {
      const auto open = [&](std::size_t across, unsigned side) -> std::uint8_t {
        // As a comparison of bytes, or the vector loop would widen them.
        const std::uint8_t bit = 1U << side;
        return (cells[i] >= counts) & (cells[across] < counts) ? bit : std::uint8_t{0};
      };
      sides[i] = open(i - pitch, rules::top) | open(i + 1, rules::right) |
                 open(i + pitch, rules::bottom) | open(i - 1, rules::left);
    }
    const std::uint8_t across = field_.bends ? 0 : 1 << rules::top | 1 << rules::bottom;
    const std::uint8_t down = field_.bends ? 0 : 1 << rules::left | 1 << rules::right;
    for (std::size_t i = 2 * pitch; i < end; ++i) {
      const std::uint8_t straight =
          (sides[i - 1] & sides[i + 1] & across) | (sides[i - pitch] & sides[i + pitch] & down);
      cells[i] = sides[i] & ~(straight & cells[i]);
    }
  }

  /// Each side on a seam is listed, to meet its match.
  void list_seams(std::int32_t rows) {
    const auto list_along = [&](unsigned side, std::size_t first, std::size_t count,
                                std::size_t step) {
      if ((field_.seams >> side & 1) == 0) return;
      for (std::size_t i = 2 * pitch_ + first; count-- > 0; i += step)
        cells_[i] |= sides_[i] & 1 << side;
    };
    const std::size_t columns = field_.columns - 1;
    if (first_row_ == 0) list_along(rules::top, 0, columns, 1);
    if (first_row_ + rows == field_.rows - 1) list_along(rules::bottom, size_ - pitch_, columns, 1);
    list_along(rules::left, 0, rows, pitch_);
    list_along(rules::right, columns - 1, rows, pitch_);
  }

  [[nodiscard]] std::int32_t skipped_after(std::size_t cell, unsigned side) const {
    const std::size_t steps[] = {0 - pitch_, 1, pitch_, 0 - std::size_t{1}};
    const std::size_t step = steps[rules::side_ahead(side, field_.passages.mirrored())];
    std::int32_t count = 0;
    while (cell += step, ((sides_[cell] & ~cells_[cell]) >> side & 1) != 0) ++count;
    return count;
  }

  const Field& field_;
  std::int32_t first_row_;
  std::size_t pitch_;
  std::size_t size_;
  Array<std::uint8_t> cells_;
  Array<std::uint8_t> sides_;  // Those on the border.
};

}  // namespace

Buffer<rules::BorderSide> find_border(const Workers& workers, const Field& field) {
  // A cell's place within its task has 32 bits.
  const std::int32_t height = std::min(rows_per_task(field), (1 << 30) / field.columns);
  std::vector<Array<rules::BorderSide>> parts(field.rows / height + 1);
  for_row_ranges(workers, field, height,
                 [&](std::size_t part, std::int32_t first, std::int32_t last) {
                   BorderRows(field, first, last).list(parts[part]);
                 });
  std::size_t size = 0;
  for (const auto& part : parts) size += part.size();
  Buffer<rules::BorderSide> border(size);
  rules::BorderSide* out = border.data();
  for (const auto& part : parts) out = std::ranges::copy(part, out).out;
  return border;
}

std::vector<std::uint64_t> count_segments(const Workers& workers, const Field& field) {
  // A side of the border takes about the room of a segment.
  const auto segments_in = [](const rules::Cell& cell) {
    const std::int32_t beside_void = cell.levels().last >= 0 ? cell.levels().size() + 1 : 0;
    return cell.has_void() ? beside_void : cell.levels().size() + cell.saddles().size();
  };
  std::vector<std::uint64_t> counts(field.rows - 1);
  const auto count_rows = [&](std::size_t, std::int32_t first, std::int32_t last) {
    CellRows rows(field);
    Buffer<std::uint32_t> cells(rows.lower().size());
    rows.sweep(first, last, [&](std::int32_t lower_row) {
      tabulate_cells(rows, cells.data(), segments_in);
      const std::int32_t end = std::min(lower_row - 1 + rows.lower().rows(), last);
      for (std::int32_t row = std::max(lower_row - 1, first); row < end; ++row) {
        const std::uint32_t* start = &cells[(row + 1 - lower_row) * rows.lower().pitch()];
        counts[row] = std::accumulate(start, start + field.columns - 1, std::uint64_t{0});
      }
    });
  };
  for_row_ranges(workers, field, rows_per_task(field), count_rows);
  return counts;
}

}  // namespace transect::cpu
