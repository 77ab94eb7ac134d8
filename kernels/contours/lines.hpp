#pragma once

#include "backend/contours.hpp"
#include "kernels/contours/chains.hpp"
#include "kernels/contours/segments.hpp"
#include "kernels/primitives/numbering.hpp"

// From segments to ordered lines, in steps that know nothing of the samples. Whoever does know them
// drops the dots and places the vertices.
//
// A chain of segments is named by its highest-numbered one. Segments are numbered by cell and
// level, so taking lines in the order of those names needs no sort.
namespace transect::TRANSECT_EXECUTOR {

using Contours = detail::BasicContours<executor_memory>;

struct ChainedSegments : LinkedSegments {
  Scratch<Link> links;
};

[[nodiscard]] ChainedSegments chain_segments(Executor& executor, LinkedSegments linked);

/// What steps read of the chains.
struct ChainView {
  const CellSegment* segments;
  const std::uint32_t* next;
  const Link* links;

  explicit ChainView(const ChainedSegments& chained)
      : segments(chained.list.data()), next(chained.next.data()), links(chained.links.data()) {}

  /// One line and its vertices if segment i names a chain, and otherwise 0.
  [[nodiscard]] TRANSECT_RULE std::uint64_t room(std::size_t i) const {
    const Link link = links[i];
    return link.highest == i ? both_counts(1, link.length + 1) : 0;
  }

  /// Of the chain that segment i names; `no_point` if it has none, or if i names no chain.
  [[nodiscard]] TRANSECT_RULE rules::GridPoint hub(std::size_t i) const {
    const Link link = links[i];
    if (link.highest != i || link.length > rules::Hub::most_segments) return rules::no_point;
    std::uint32_t segment = link.first_node();
    rules::Hub common(segments[segment].entry_edge());
    for (std::uint32_t left = link.length; left > 0; --left, segment = next[segment]) {
      common.add(segments[segment].exit_edge());
    }
    return common.sample();
  }

  /// 1 for a loop whose lowest grid edge is where its lowest segment ends, not where it starts.
  [[nodiscard]] TRANSECT_RULE std::uint32_t turn(const Link& link) const {
    return link.is_loop() && segments[link.first_node()].exit == rules::right ? 1 : 0;
  }
};

/// Allocates the lines and fills in all but their vertices, and their `level` only if there are
/// `levels`. `rooms` has each segment's `room`, 0 for a line to drop, and one more entry. In place
/// of its successor, each segment that names a chain gets its first vertex, or `no_node`. Waits.
[[nodiscard]] Contours number_lines(Executor& executor, ChainedSegments& chained,
                                    Scratch<std::uint64_t> rooms, const double* levels);

/// After `number_lines`, calls `place(vertex, edge, level)` for each vertex.
template <class Place>
void for_each_vertex(Executor& executor, const ChainedSegments& chained, Place place) {
  const ChainView view(chained);
  for_each(executor, chained.list.size(), [=] TRANSECT_STEP(std::size_t i) {
    const Link link = view.links[i];
    const CellSegment segment = view.segments[i];
    const std::uint32_t start = view.next[link.highest];
    if (start == no_node) return;
    const std::uint32_t turn = view.turn(link);
    const std::uint32_t position = link.position + (link.position < turn ? link.length : 0) - turn;
    // The last segment also writes where it ends, which in a loop is the first vertex again.
    for (std::uint32_t end = 0; end < (position + 1 == link.length ? 2U : 1U); ++end) {
      place(start + position + end, end == 0 ? segment.entry_edge() : segment.exit_edge(),
            segment.level);
    }
  });
}

}  // namespace transect::TRANSECT_EXECUTOR
