#pragma once

#include "layer.hpp"
#include "transect/rules/cell.hpp"

namespace transect::TRANSECT_KERNELS {

/// A cell that some level passes through.
struct alignas(16) ActiveCell {
  rules::Cell ranks;
  rules::GridPoint point;
  std::int64_t saddle_split;  ///< The first saddle level at which its high corners are not joined.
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

/// The segments of sorted cells, by cell and then by level.
[[nodiscard]] Scratch<CellSegment> segments_of(Stream& stream, const Scratch<ActiveCell>& cells,
                                               rules::Passages passages);

/// Each segment's successor on its line, or `no_node`. They are sorted by cell and level.
[[nodiscard]] Scratch<std::uint32_t> link_segments(Stream& stream,
                                                   const Scratch<CellSegment>& segments);

}  // namespace transect::TRANSECT_KERNELS
