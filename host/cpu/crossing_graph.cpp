#include "cpu/crossing_graph.hpp"

#include <algorithm>
#include <string>

#include "cpu/select.hpp"
#include "transect/error.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

using rules::Cell;
using rules::LevelRange;
using rules::Passage;

/// The levels that cross a side; none if either end is a void.
LevelRange crossed(std::int32_t from, std::int32_t to) {
  LevelRange levels = rules::levels_between(from, to);
  return {levels.first, levels.first < 0 ? levels.first : levels.last};
}

/// The most levels of each cell that the vector loop links. Few cells have more.
constexpr std::int32_t first_levels = 3;

}  // namespace

/// Some active cells of one row. The work on them alternates between vector loops and short scalar
/// ones that gather, count or scatter. Vector loops run on to a whole number of vectors.
struct CrossingGraph::CellBatch {
  static constexpr std::size_t capacity = 256;

  std::size_t size;
  std::size_t padded_size;
  const std::uint32_t* columns;
  std::uint32_t row_entry;
  alignas(64) std::int32_t ranks[4][capacity];  ///< Of each corner.
  std::uint32_t entry[capacity];
  // A side's crossing at level k is its base plus k. A cell's left base is the right base before.
  std::uint32_t top[capacity];
  std::uint32_t bottom[capacity];
  std::uint32_t left[capacity + 1];
  std::uint32_t has_more[capacity];

  [[nodiscard]] Cell cell(std::size_t i) const {
    return {{ranks[0][i], ranks[1][i], ranks[2][i], ranks[3][i]}};
  }
};

CrossingGraph::CrossingGraph(const Field& field, InstructionSet instruction_set)
    : field_(field),
      instruction_set_(instruction_set),
      decoder_{RankRow::column_bits(field.columns), 0},
      rows_(field),
      active_(select_room(rows_.upper().padded_size())),
      top_base_(field.columns + 1) {
  std::ranges::fill(top_base_, 0);
}

std::int32_t CrossingGraph::most_rows(std::int32_t columns) {
  return (1 << (30 - RankRow::column_bits(columns))) - 2;
}

void CrossingGraph::link(std::int32_t first_row, std::int32_t last_row) {
  size_ = 0;
  heads_.clear();
  decoder_.origin = rules::grid_point(first_row - 1, -1);
  rows_.sweep(first_row, last_row, [&](std::int32_t row) {
    const bool fetches = row < last_row && rows_.lower().rows() == 1;
    const auto upcoming = fetches ? field_.row_memory(row + 1) : std::span<std::byte>();
    vectorised(instruction_set_, [&] { link_row(row - first_row, upcoming); });
  });
}

inline void CrossingGraph::link_row(std::uint32_t local_row, std::span<const std::byte> upcoming) {
  const std::int32_t* upper = rows_.upper().padded();
  const std::int32_t* lower = rows_.lower().padded();
  // Fetching the next row a little at a time hides the wait for memory behind this loop.
  const std::size_t cell_count = rows_.upper().padded_size() - 2;
  const std::size_t sample_size = upcoming.size() / field_.columns;
  const std::size_t active_count = select(
      cell_count, [&](std::size_t i) { return cell_at(upper, lower, i).levels().size() > 0; },
      active_.data(),
      [&](std::size_t first) {
        const std::size_t last = std::min((first + select_width) * sample_size, upcoming.size());
        for (std::size_t at = first * sample_size; at < last; at += 64) {
          __builtin_prefetch(&upcoming[at], 0, 2);
          asm volatile("");  // Or the compiler drops the loop as having no effect.
        }
        const std::size_t before = first == 0 ? 0 : first - 1;
        const std::int32_t flat = rows_.upper().flat(first);
        return (flat != RankRow::mixed) & (rows_.lower().flat(first) == flat) &
               (rows_.upper().flat(before) == flat) & (rows_.lower().flat(before) == flat);
      });

  CellBatch batch;
  std::uint32_t left = 0;
  batch.row_entry = local_row << decoder_.column_bits << 2;
  for (std::size_t first = 0; first < active_count; first += CellBatch::capacity) {
    batch.left[0] = left;
    batch.size = std::min(CellBatch::capacity, active_count - first);
    batch.padded_size = (batch.size + 15) / 16 * 16;
    batch.columns = active_.data() + first;
    number_crossings(batch);
    left = batch.left[batch.size];
    link_first_levels(batch);
    const std::size_t tested = (batch.size + select_width - 1) / select_width * select_width;
    std::fill(batch.has_more + batch.size, batch.has_more + tested, 0);

    std::uint32_t unfinished[select_room(CellBatch::capacity)];
    const auto has_more = [&](std::size_t i) { return batch.has_more[i] != 0; };
    for (const std::uint32_t i : std::span(unfinished, select(batch.size, has_more, unfinished))) {
      const std::uint32_t base[] = {batch.top[i], batch.left[i + 1], batch.bottom[i],
                                    batch.left[i]};
      if (batch.cell(i).has_void()) {
        link_void(batch.cell(i), batch.entry[i], base);
      } else {
        link_other_levels(batch.cell(i), batch.entry[i], base);
      }
    }
  }
}

// NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): it cannot see that padded_size >= size.
inline void CrossingGraph::number_crossings(CellBatch& batch) {
  const std::int32_t* upper = rows_.upper().padded();
  const std::int32_t* lower = rows_.lower().padded();
  const std::uint32_t* columns = batch.columns;
  const std::size_t size = batch.size;
  const std::size_t padded_size = batch.padded_size;
  for (std::size_t i = 0; i < size; ++i) {
    Cell cell = cell_at(upper, lower, columns[i]);
    for (int corner = 0; corner < 4; ++corner) batch.ranks[corner][i] = cell.rank[corner];
    asm volatile("");  // As a vector loop, this would be slower.
  }
  for (std::int32_t* corner : batch.ranks) std::fill(corner + size, corner + padded_size, 0);

  alignas(64) std::uint32_t owned[CellBatch::capacity];
  std::uint32_t all_owned = 0;
  for (std::size_t i = 0; i < padded_size; ++i) {
    Cell cell = batch.cell(i);
    LevelRange right = crossed(cell.rank[1], cell.rank[2]);
    LevelRange bottom = crossed(cell.rank[2], cell.rank[3]);
    batch.left[i + 1] = -right.first;
    batch.bottom[i] = right.size() - bottom.first;
    owned[i] = right.size() + bottom.size();
    all_owned += owned[i];
  }
  // One more, for a place where the vector loop can put what void cells do not have.
  if (std::size_t{size_} + all_owned >= crossings_.size())
    reserve(std::size_t{size_} + all_owned + 1);

  std::uint32_t* top_base = top_base_.data();
  const std::uint32_t column_mask = (1U << decoder_.column_bits) - 1;  // For folded rows.
  std::uint32_t count = size_;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint32_t column = columns[i] & column_mask;
    batch.entry[i] = batch.row_entry + 4 * columns[i];
    batch.top[i] = top_base[column];
    batch.left[i + 1] += count;
    top_base[column] = batch.bottom[i] += count;
    count += owned[i];
  }
  for (std::size_t i = size; i < padded_size; ++i) batch.entry[i] = batch.top[i] = 0;
  size_ = count;
}

/// Saddles are linked wrongly here, and again later. A cell with one level links it twice.
inline void CrossingGraph::link_first_levels(CellBatch& batch) {
  rules::Passages passages = field_.passages;
  const std::uint32_t spare = size_;
  const std::size_t size = batch.size;
  const std::size_t padded_size = batch.padded_size;
  Crossing* crossings = crossings_.data();
  std::int32_t* levels = levels_.data();
  for (std::int32_t round = 0; round < first_levels; ++round) {
    alignas(64) std::uint32_t from[CellBatch::capacity];
    alignas(64) std::uint32_t next[CellBatch::capacity];
    alignas(64) std::uint32_t entry[CellBatch::capacity];
    alignas(64) std::int32_t level_of[CellBatch::capacity];
    std::int32_t levels_left = 0;
    for (std::size_t i = 0; i < padded_size; ++i) {
      Cell cell = batch.cell(i);
      const std::uint32_t top = batch.top[i];
      const std::uint32_t right = batch.left[i + 1];
      const std::uint32_t bottom = batch.bottom[i];
      const std::uint32_t left = batch.left[i];
      const auto base = [&](unsigned side) {
        return (side & 2) != 0 ? ((side & 1) != 0 ? left : bottom)
                               : ((side & 1) != 0 ? right : top);
      };
      LevelRange range = cell.levels();
      const std::int32_t level = rules::lesser(range.first + round, range.last - 1);
      Passage passage = passages(cell.inside(level));
      from[i] = cell.has_void() ? spare : base(passage.entry) + level;
      next[i] = base(passage.exit) + level;
      entry[i] = batch.entry[i] + passage.entry;
      level_of[i] = level;
      levels_left += range.size() > round + 1 ? 1 : 0;
      batch.has_more[i] =
          cell.has_void() | (range.size() > round + 1) | (cell.saddles().size() > 0) ? 1 : 0;
    }
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint32_t crossing = from[i];
      crossings[crossing] = {next[i], entry[i]};
      levels[crossing] = level_of[i];
    }
    // A few cells with another level are cheaper to finish one by one.
    if (static_cast<std::size_t>(levels_left) * 12 < size) break;
  }
}
// NOLINTEND(clang-analyzer-core.uninitialized.Assign)

void CrossingGraph::link_other_levels(const Cell& cell, std::uint32_t entry,
                                      const std::uint32_t* base) {
  const auto add = [&](Passage passage, std::int32_t level) {
    const std::uint32_t crossing = base[passage.entry] + level;
    crossings_[crossing] = {base[passage.exit] + level, entry + passage.entry};
    levels_[crossing] = level;
  };
  const LevelRange levels = cell.levels();
  for (std::int32_t level = levels.first + 1; level < levels.last; ++level) {
    add(field_.passages(cell.inside(level)), level);
  }
  const LevelRange saddles = cell.saddles();
  if (saddles.size() == 0) return;
  const std::int32_t split = field_.saddle_split(decoder_.cell(entry), saddles);
  for (std::int32_t level = saddles.first; level < saddles.last; ++level) {
    const Passage passage = field_.passages(cell.inside(level), level < split);
    add(passage, level);
    add(passage.opposite(), level);
  }
}

void CrossingGraph::link_void(const Cell& cell, std::uint32_t entry, const std::uint32_t* base) {
  for (unsigned side = 0; side < 4; ++side) {
    const std::int32_t from = cell.rank[side];
    const std::int32_t to = cell.rank[(side + 1) % 4];
    const LevelRange levels = crossed(from, to);
    const unsigned higher = from > to ? side : (side + 1) % 4;
    const bool leads_in = field_.passages(1U << higher).entry == side;
    for (std::int32_t level = levels.first; level < levels.last; ++level) {
      const std::uint32_t crossing = base[side] + level;
      if (leads_in) {
        crossings_[crossing] = {none, entry + side};
        levels_[crossing] = level;
      } else {
        heads_.push_back(crossing);
      }
    }
  }
}

[[gnu::noinline]] void CrossingGraph::reserve(std::size_t wanted) {
  if (wanted >= none) {
    throw InvalidInput("the contours near row " +
                       std::to_string(rules::row_of(decoder_.origin + rules::next_row + 1)) +
                       " have over 2^32 vertices; use fewer levels");
  }
  const std::size_t capacity = std::clamp<std::size_t>(2 * wanted, 256, none - 1);
  Buffer<Crossing> crossings(capacity);
  Buffer<std::int32_t> levels(capacity);
  std::copy_n(crossings_.data(), size_, crossings.data());
  std::copy_n(levels_.data(), size_, levels.data());
  crossings_ = std::move(crossings);
  levels_ = std::move(levels);
}

}  // namespace transect::cpu
