#include "bit_grid.hpp"
#include "numbering.hpp"
#include "raster_cells.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::Cell;
using rules::GridPoint;

/// Ranks nearby samples, searching only when one leaves the band of the one before.
template <class Sample>
class NearbyRanks {
  using Value = rules::Value<Sample>;

 public:
  TRANSECT_RULE std::int32_t operator()(const rules::RasterField<Sample>& field, Value value) {
    if (field.samples.is_void(value)) return rules::void_rank;
    if (value < low_ || value >= high_) {
      rank_ = field.search_rank(value);
      low_ = rank_ > 0 ? field.thresholds[rank_ - 1] : -rules::largest<Value>;
      high_ = rank_ < field.level_count ? field.thresholds[rank_] : rules::largest<Value>;
    }
    return rank_;
  }

 private:
  Value low_ = 0;
  Value high_ = 0;
  std::int32_t rank_ = 0;
};

/// Flags the cells that a level passes through and, unless `whole` is null, those with no void.
template <class Sample>
void flag_cells(Stream& stream, rules::RasterField<Sample> field, std::int32_t pane_rows,
                BitGrid grid, std::uint8_t* active, std::uint8_t* whole) {
  const std::size_t row_bytes = 8 * grid.row_words;
  for_each(stream, 8 * grid.words(), [=] TRANSECT_STEP(std::size_t byte) {
    const auto row = static_cast<std::int32_t>(byte / row_bytes);
    const auto first = static_cast<std::int32_t>(8 * (byte - row * row_bytes));
    // All loads come first, so that they are in flight together. Past the last column a row
    // repeats its last sample, and those cells' flags are dropped.
    Sample upper[9];
    Sample lower[9];
    const std::int32_t last = field.samples.columns - 1;
    for (int i = 0; i < 9; ++i) {
      upper[i] = field.samples.row(row)[rules::lesser(first + i, last)];
      lower[i] = field.samples.row(row + 1)[rules::lesser(first + i, last)];
    }
    const bool in_pane = (row + 1) % pane_rows != 0;
    NearbyRanks<Sample> rank;
    Cell cell{};
    unsigned crossed = 0;
    unsigned counted = 0;
    TRANSECT_UNROLL
    for (int i = 0; i < 9; ++i) {
      cell = {{cell.rank[1], rank(field, upper[i]), rank(field, lower[i]), cell.rank[2]}};
      counted |= (in_pane && first + i <= last && !cell.has_void() ? 1U : 0U) << i;
      crossed |= (cell.levels().size() > 0 ? 1U : 0U) << i;
    }
    active[byte] = static_cast<std::uint8_t>((counted & crossed) >> 1);
    if (whole != nullptr) whole[byte] = static_cast<std::uint8_t>(counted >> 1);
  });
}

/// With four rows of flags for each row of cells, one for each side, a flag's place is its key.
Scratch<rules::BorderKey> list_border(Stream& stream, BitGrid grid, const std::uint64_t* whole) {
  const BitGrid sides(4 * grid.rows, 64 * grid.row_words);
  const auto flags =
      tabulate<std::uint64_t>(stream, sides.words(), [=] TRANSECT_STEP(std::size_t i) {
        const std::size_t row = i / grid.row_words / 4;
        const std::size_t side = i / grid.row_words % 4;
        const std::size_t word = row * grid.row_words + i % grid.row_words;
        std::uint64_t across = 0;
        if (side == rules::top && row > 0) across = whole[word - grid.row_words];
        if (side == rules::right) across = grid.from_right(whole, word);
        if (side == rules::bottom && row + 1 < grid.rows) across = whole[word + grid.row_words];
        if (side == rules::left) across = grid.from_left(whole, word);
        return whole[word] & ~across;
      });
  return list_flags(stream, sides, flags.data()).points;
}

template <class Sample>
RasterCells cells_of(Stream& stream, rules::RasterField<Sample> field, std::int32_t pane_rows,
                     bool with_border) {
  const BitGrid grid(field.samples.rows - 1, field.samples.columns - 1);
  auto active = scratch<std::uint64_t>(stream, grid.words());
  auto whole = scratch<std::uint64_t>(stream, with_border ? grid.words() : 0);
  flag_cells(stream, field, pane_rows, grid, reinterpret_cast<std::uint8_t*>(active.data()),
             reinterpret_cast<std::uint8_t*>(whole.data()));

  FlagList listed = list_flags(stream, grid, active.data());
  const GridPoint* points = listed.points.data();
  auto list = tabulate<ActiveCell>(stream, listed.points.size(), [=] TRANSECT_STEP(std::size_t i) {
    const Cell cell = field.cell(points[i]);
    return ActiveCell{cell, points[i], field.saddle_split(points[i], cell.saddles())};
  });
  RasterCells cells{{grid, std::move(active), std::move(listed.before), std::move(list)}, {}};
  if (!with_border) return cells;

  const Scratch<rules::BorderKey> sides = list_border(stream, grid, whole.data());
  const rules::BorderKey* keys = sides.data();
  cells.border =
      tabulate<rules::BorderSide>(stream, sides.size(), [=] TRANSECT_STEP(std::size_t i) {
        return field.in_pane(rules::cell_of(keys[i]), pane_rows).border_side(keys[i]);
      });
  return cells;
}

}  // namespace

RasterCells find_cells(Stream& stream, const rules::AnyRasterField& raster, std::int32_t pane_rows,
                       bool with_border) {
  return std::visit(
      [&](const auto& field) { return cells_of(stream, field, pane_rows, with_border); }, raster);
}

}  // namespace transect::TRANSECT_KERNELS
