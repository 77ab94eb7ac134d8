#pragma once

#include "bit_grid.hpp"
#include "transect/rules/cell.hpp"

namespace transect::TRANSECT_KERNELS {

/// A cell that some level passes through.
struct alignas(16) ActiveCell {
  rules::Cell ranks;
  rules::GridPoint point;
  std::int64_t saddle_split;  ///< The first saddle level at which its high corners are not joined.
};

/// The cells whose flags are set, in order.
struct ActiveCells {
  BitGrid grid;
  Scratch<std::uint64_t> flags;
  Scratch<std::uint64_t> before;  ///< As in a `FlagList`.
  Scratch<ActiveCell> list;
};

/// One passage of one level through one cell.
struct alignas(16) CellSegment {
  rules::GridPoint cell;
  std::int32_t level;
  std::uint16_t entry;
  std::uint16_t exit;

  CellSegment() = default;
  TRANSECT_RULE CellSegment(rules::GridPoint at, std::int32_t of_level, rules::Passage passage)
      : cell(at),
        level(of_level),
        entry(static_cast<std::uint16_t>(passage.entry)),
        exit(static_cast<std::uint16_t>(passage.exit)) {}

  [[nodiscard]] TRANSECT_RULE rules::GridEdge entry_edge() const {
    return rules::edge_of(cell, entry);
  }
  [[nodiscard]] TRANSECT_RULE rules::GridEdge exit_edge() const {
    return rules::edge_of(cell, exit);
  }
};

struct LinkedSegments {
  Scratch<CellSegment> list;    ///< By cell and then by level.
  Scratch<std::uint32_t> next;  ///< Each one's successor on its line, or `no_node`.
};

[[nodiscard]] LinkedSegments segments_of(Stream& stream, ActiveCells cells,
                                         rules::Passages passages);

/// For sorted segments that have no flags to find them by.
[[nodiscard]] LinkedSegments link_segments(Stream& stream, Scratch<CellSegment> segments);

}  // namespace transect::TRANSECT_KERNELS
