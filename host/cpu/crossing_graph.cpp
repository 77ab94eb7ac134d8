#include "cpu/crossing_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

#include "cpu/vectorised.hpp"
#include "transect/error.hpp"

namespace transect::cpu {
namespace {

using rules::Cell;
using rules::LevelRange;
using rules::Passage;

/// Cells are tested a word of flags at a time, so rows of ranks are padded with voids to match.
constexpr std::size_t word_bits = 32;

std::size_t padded_cells(std::int32_t columns) {
  return (static_cast<std::size_t>(columns) + word_bits) / word_bits * word_bits;
}

unsigned column_bits(std::int32_t columns) {
  return std::bit_width(static_cast<std::uint32_t>(columns));
}

Cell cell_at(const std::int32_t* upper, const std::int32_t* lower, std::size_t column) {
  return {{upper[column], upper[column + 1], lower[column + 1], lower[column]}};
}

/// Numbers a side's crossings from `size` on, and returns the new size.
std::uint32_t number(LevelRange crossed, std::uint32_t size, std::uint32_t& base) {
  base = size - crossed.first;
  return size + crossed.size();
}

}  // namespace

CrossingGraph::CrossingGraph(const Field& field, InstructionSet instruction_set)
    : field_(field),
      instruction_set_(instruction_set),
      decoder_{column_bits(field.columns), 0},
      upper_(padded_cells(field.columns) + 1),
      lower_(upper_.size()),
      active_(upper_.size()),
      top_base_(upper_.size()) {
  std::ranges::fill(top_base_, 0);
}

std::int32_t CrossingGraph::most_rows(std::int32_t columns) {
  return (1 << (30 - column_bits(columns))) - 2;
}

void CrossingGraph::link(std::int32_t first_row, std::int32_t last_row) {
  size_ = 0;
  heads_.clear();
  decoder_.origin = rules::grid_point(first_row - 1, -1);
  std::ranges::fill(upper_, rules::void_rank);
  std::ranges::fill(lower_, rules::void_rank);
  for (std::int32_t row = first_row; row <= last_row + 1; ++row) {
    std::swap(upper_, lower_);
    if (row <= last_row) {
      field_.rank_row(row, lower_.data() + 1);
    } else {
      std::ranges::fill(lower_, rules::void_rank);
    }
    vectorised(instruction_set_, [&] { link_row(row - first_row, find_active_cells()); });
  }
}

inline std::size_t CrossingGraph::find_active_cells() {
  static constexpr auto bits = [] {
    std::array<std::uint32_t, word_bits> table{};
    for (std::size_t i = 0; i < word_bits; ++i) table[i] = 1U << i;
    return table;
  }();
  const std::int32_t* upper = upper_.data();
  const std::int32_t* lower = lower_.data();
  std::uint32_t* active = active_.data();
  for (std::size_t first = 0, last = upper_.size() - 1; first < last; first += word_bits) {
    std::uint32_t flags = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < word_bits; ++i) {
      const std::uint32_t bit = bits[i];
      flags |= cell_at(upper, lower, first + i).levels().size() > 0 ? bit : 0;
    }
    for (; flags != 0; flags &= flags - 1) *active++ = first + std::countr_zero(flags);
  }
  return active - active_.data();
}

inline void CrossingGraph::link_row(std::uint32_t local_row, std::size_t active_count) {
  const std::int32_t* upper = upper_.data();
  const std::int32_t* lower = lower_.data();
  const rules::Passages passages = field_.passages;
  const std::uint32_t row_entry = local_row << decoder_.column_bits << 2;
  std::uint32_t size = size_;
  std::uint32_t base[4] = {};  // A side's crossing at level k is base[side] + k.

  for (const std::uint32_t column : std::span(active_.data(), active_count)) {
    const Cell cell = cell_at(upper, lower, column);
    const LevelRange levels = cell.levels();
    const std::uint32_t entry = row_entry + 4 * column;
    if (const std::size_t wanted = size + 2 * static_cast<std::size_t>(levels.size());
        wanted > crossings_.size()) [[unlikely]] {
      reserve(size, wanted);
    }
    base[rules::top] = top_base_[column];
    base[rules::left] = base[rules::right];

    if (cell.has_void()) [[unlikely]] {
      size = link_void(cell, entry, size, base);
    } else {
      size = number(rules::levels_between(cell.rank[1], cell.rank[2]), size, base[rules::right]);
      size = number(rules::levels_between(cell.rank[2], cell.rank[3]), size, base[rules::bottom]);
      const auto add = [&](Passage passage, std::int32_t level) {
        const std::uint32_t crossing = base[passage.entry] + level;
        crossings_[crossing] = {base[passage.exit] + level, entry + passage.entry};
        levels_[crossing] = level;
      };
      std::int32_t level = levels.first;
      do {
        add(passages(cell.inside(level)), level);
      } while (++level < levels.last);

      if (const LevelRange saddles = cell.saddles(); saddles.size() > 0) [[unlikely]] {
        const std::int32_t split = field_.saddle_split(decoder_.cell(entry), saddles);
        for (level = saddles.first; level < saddles.last; ++level) {
          const Passage passage = passages(cell.inside(level), level < split);
          add(passage, level);
          add(passage.opposite(), level);
        }
      }
    }
    top_base_[column] = base[rules::bottom];
  }
  size_ = size;
}

std::uint32_t CrossingGraph::link_void(const Cell& cell, std::uint32_t entry, std::uint32_t size,
                                       std::uint32_t* base) {
  for (unsigned side = 0; side < 4; ++side) {
    const std::int32_t from = cell.rank[side];
    const std::int32_t to = cell.rank[(side + 1) % 4];
    if (from == rules::void_rank || to == rules::void_rank) continue;
    const LevelRange crossed = rules::levels_between(from, to);
    if (side == rules::right || side == rules::bottom) size = number(crossed, size, base[side]);
    const unsigned higher = from > to ? side : (side + 1) % 4;
    const bool leads_in = field_.passages(1U << higher).entry == side;
    for (std::int32_t level = crossed.first; level < crossed.last; ++level) {
      const std::uint32_t crossing = base[side] + level;
      if (leads_in) {
        crossings_[crossing] = {none, entry + side};
        levels_[crossing] = level;
      } else {
        heads_.push_back(crossing);
      }
    }
  }
  return size;
}

[[gnu::noinline]] void CrossingGraph::reserve(std::size_t kept, std::size_t wanted) {
  if (wanted >= none) {
    throw InvalidInput("the contours near row " +
                       std::to_string(rules::row_of(decoder_.origin + rules::next_row + 1)) +
                       " have over 2^32 vertices; use fewer levels");
  }
  const std::size_t capacity = std::clamp<std::size_t>(2 * wanted, 256, none - 1);
  Buffer<Crossing> crossings(capacity);
  Buffer<std::int32_t> levels(capacity);
  std::copy_n(crossings_.data(), kept, crossings.data());
  std::copy_n(levels_.data(), kept, levels.data());
  crossings_ = std::move(crossings);
  levels_ = std::move(levels);
}

}  // namespace transect::cpu
