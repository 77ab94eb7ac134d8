#pragma once

#include "kernels/executor.hpp"
#include "transect/rules/false_position.hpp"
#include "transect/rules/iso_grid.hpp"

// How one walker follows an iso function's boundary through fine cells.
namespace transect::TRANSECT_EXECUTOR {

/// About to cross a cell. Its entry side starts at an outside corner and ends at an inside one.
struct Walker {
  rules::GridPoint cell;
  std::uint64_t entry;

  [[nodiscard]] TRANSECT_RULE rules::GridEdge entry_edge() const {
    return rules::edge_of(cell, static_cast<unsigned>(entry));
  }
  [[nodiscard]] TRANSECT_RULE Walker after(unsigned exit) const {
    return {cell + rules::step_across(exit), exit ^ 2};
  }
};

/// The sides through which a walker left consecutive cells.
class Path {
 public:
  static constexpr unsigned longest = 29;

  [[nodiscard]] TRANSECT_RULE unsigned length() const { return word_ % 64; }
  [[nodiscard]] TRANSECT_RULE unsigned exit(unsigned step) const {
    return word_ >> (6 + 2 * step) & 3;
  }
  TRANSECT_RULE void add(unsigned exit) {
    word_ += (std::uint64_t{exit} << (6 + 2 * length())) + 1;
  }

 private:
  std::uint64_t word_ = 0;
};

/// The square of fine cells that a walker crosses in one round, within one coarse cell.
///
/// Its samples are taken beforehand: all but the two that the walker knows, and then the centre of
/// the walker's cell. A CPU pays by the sample, and so takes one cell. A GPU pays by the round.
class SampleBlock {
 public:
  /// How many samples a block has.
  static TRANSECT_RULE unsigned size(const rules::IsoGrid& grid) {
    return (side(grid) + 1) * (side(grid) + 1) - 1;
  }

  TRANSECT_RULE SampleBlock(const rules::IsoGrid& grid, const Walker& walker)
      : side_(side(grid)),
        start_(walker.cell),
        columns_(span(grid.x.fine, rules::column_of(start_))),
        rows_(span(grid.y.fine, rules::row_of(start_))),
        outside_(slot_of(rules::corner_of(start_, walker.entry))),
        inside_(slot_of(rules::corner_of(start_, (walker.entry + 1) % 4))) {}

  [[nodiscard]] TRANSECT_RULE Point<double> position(const rules::IsoGrid& grid,
                                                     unsigned sample) const {
    if (sample + 1 == size(grid)) return grid.centre(start_);
    auto slot = static_cast<std::int32_t>(sample);
    slot += slot >= rules::lesser(outside_, inside_) ? 1 : 0;
    slot += slot >= rules::greater(outside_, inside_) ? 1 : 0;
    return grid.position(
        rules::grid_point(rules::lesser(rows_.first + slot / (side_ + 1), rows_.last),
                          rules::lesser(columns_.first + slot % (side_ + 1), columns_.last)));
  }

  /// Moves the walker on until it leaves the block, or needs the centre of another cell.
  TRANSECT_RULE Path cross(const double* values, rules::Passages passages, Walker& walker) const {
    Path path;
    do {
      const auto entry = static_cast<unsigned>(walker.entry);
      const unsigned from_entry = 1 + 4 * rank(values, rules::corner_of(walker.cell, entry ^ 2)) +
                                  8 * rank(values, rules::corner_of(walker.cell, (entry + 3) % 4));
      const bool is_saddle = from_entry == 5;
      if (is_saddle && walker.cell != start_) break;
      const unsigned outside = (from_entry << entry | from_entry >> (4 - entry)) % 16;
      const double centre = values[(side_ + 1) * (side_ + 1) - 2];
      const rules::Passage passage = passages(outside, is_saddle && rules::iso_rank(centre) == 1);
      const unsigned exit = passage.entry == entry ? passage.exit : passage.opposite().exit;
      path.add(exit);
      walker = walker.after(exit);
    } while (side_ > 1 && path.length() < Path::longest && holds(walker.cell));
    return path;
  }

 private:
  /// The samples at both ends, along one axis.
  struct Span {
    std::int32_t first;
    std::int32_t last;
  };

  static TRANSECT_RULE std::int32_t side(const rules::IsoGrid& grid) {
    return executor_memory == Memory::host ? 1 : 1 << rules::lesser(grid.x.halvings, 3);
  }

  [[nodiscard]] TRANSECT_RULE Span span(const rules::TiledAxis& axis, std::int32_t cell) const {
    const std::int32_t first = cell - (axis.offset(cell) & (side_ - 1));
    return {first, rules::lesser(first + side_, axis.samples - 1)};
  }
  [[nodiscard]] TRANSECT_RULE bool holds(rules::GridPoint cell) const {
    const std::int32_t row = rules::row_of(cell);
    const std::int32_t column = rules::column_of(cell);
    return row >= rows_.first && row < rows_.last && column >= columns_.first &&
           column < columns_.last;
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t slot_of(rules::GridPoint sample) const {
    return (rules::row_of(sample) - rows_.first) * (side_ + 1) + rules::column_of(sample) -
           columns_.first;
  }
  [[nodiscard]] TRANSECT_RULE unsigned rank(const double* values, rules::GridPoint sample) const {
    const std::int32_t slot = slot_of(sample);
    if (side_ > 1 && (slot == outside_ || slot == inside_)) return slot == outside_ ? 1 : 0;
    return rules::iso_rank(values[slot - (slot > outside_ ? 1 : 0) - (slot > inside_ ? 1 : 0)]);
  }

  std::int32_t side_;
  rules::GridPoint start_;
  Span columns_;
  Span rows_;
  // Where the two known samples lie, row by row.
  std::int32_t outside_;
  std::int32_t inside_;
};

}  // namespace transect::TRANSECT_EXECUTOR
