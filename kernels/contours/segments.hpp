#pragma once

#include "kernels/contours/bit_grid.hpp"
#include "kernels/contours/chains.hpp"
#include "kernels/primitives/numbering.hpp"
#include "transect/rules/cell.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The cells that some level passes through.
struct ActiveCells {
  CountedFlags flags;
  Scratch<rules::GridPoint> points;  ///< Of those whose flags are set, in order.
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

/// `starts` has the first segment of each cell whose flag is set.
[[nodiscard]] LinkedSegments link_segments(Executor& executor, Scratch<CellSegment> segments,
                                           const CountedFlags& flags, const std::uint32_t* starts);

/// For sorted segments that have no flags to find them by.
[[nodiscard]] LinkedSegments link_segments(Executor& executor, Scratch<CellSegment> segments);

/// `ranks_of(point)` gives a cell's `rules::Cell`. For cell i, `split_of(i, saddles)` gives the
/// first of its saddle levels at which its high corners are not joined. Waits for the number.
template <class RanksOf, class SplitOf>
LinkedSegments segments_of(Executor& executor, ActiveCells cells, rules::Passages passages,
                           RanksOf ranks_of, SplitOf split_of) {
  const rules::GridPoint* points = cells.points.data();
  auto numbers = scratch<std::uint32_t>(executor, cells.points.size() + 1);
  std::uint32_t* starts = numbers.data();
  for_each(executor, cells.points.size(), [=] TRANSECT_STEP(std::size_t i) {
    const rules::Cell cell = ranks_of(points[i]);
    starts[i] = cell.levels().size() + cell.saddles().size();
  });
  number_in_place(executor, numbers);
  const std::uint32_t total = fetch(executor, total_of(numbers));
  require_rankable(total, "line segments");

  auto buffer = scratch<CellSegment>(executor, total);
  CellSegment* segments = buffer.data();
  for_each(executor, cells.points.size(), [=] TRANSECT_STEP(std::size_t i) {
    const rules::GridPoint point = points[i];
    const rules::Cell cell = ranks_of(point);
    const rules::LevelRange saddles = cell.saddles();
    const std::int32_t split = saddles.size() > 0 ? split_of(i, saddles) : 0;
    CellSegment* out = segments + starts[i];
    CellSegment* const end = segments + starts[i + 1];
    for (std::int32_t level = cell.levels().first; out < end; ++level) {
      const bool saddle = saddles.contains(level);
      const rules::Passage passage = passages(cell.inside(level), saddle && level < split);
      *out++ = {point, level, passage};
      if (saddle && out < end) *out++ = {point, level, passage.opposite()};
    }
  });
  cells.points = {};
  return link_segments(executor, std::move(buffer), cells.flags, starts);
}

}  // namespace transect::TRANSECT_EXECUTOR
