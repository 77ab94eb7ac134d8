#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/field.hpp"
#include "runtime/array.hpp"

namespace transect::cpu {

/// Consecutive vertices, and their grid edges if those are being kept.
struct Vertices {
  const Point<double>* coords;
  const rules::GridEdge* edges;

  Vertices operator+(std::size_t count) const {
    return {coords + count, edges != nullptr ? edges + count : nullptr};
  }
};

/// What decides how a line is ordered, where it starts and whether it is a dot.
struct LineSummary {
  rules::LineOrder order;
  std::size_t segments;
  rules::GridEdge lowest_edge;
  std::size_t lowest_at;   ///< The vertex on that edge.
  rules::GridPoint pivot;  ///< The sample that it would be a dot around, or `no_point`.

  void append(const LineSummary& after) {
    order.last_cell = rules::greater(order.last_cell, after.order.last_cell);
    if (after.lowest_edge < lowest_edge) {
      lowest_edge = after.lowest_edge;
      lowest_at = segments + after.lowest_at;
    }
    segments += after.segments;
    if (after.pivot != pivot) pivot = rules::no_point;
  }
};

/// The summary of a line that crosses these edges.
inline LineSummary summary_of(std::span<const rules::GridEdge> edges, std::int32_t level,
                              rules::GridPoint pivot) {
  LineSummary summary{{0, edges.front(), level}, edges.size() - 1, edges.front(), 0, pivot};
  for (std::size_t i = 0; i < summary.segments; ++i) {
    summary.order.last_cell =
        rules::greater(summary.order.last_cell, rules::cell_between(edges[i], edges[i + 1]));
    summary.lowest_at = edges[i] < summary.lowest_edge ? i : summary.lowest_at;
    summary.lowest_edge = rules::lesser(summary.lowest_edge, edges[i]);
  }
  return summary;
}

/// A piece of a line that ends at a void, or at the top or bottom of its strip.
struct Fragment {
  LineSummary summary;
  Vertices vertices;  ///< One more than there are segments.

  // The stitcher's part.
  Fragment* next = nullptr;
  Fragment* other_end = nullptr;  ///< Of the chain, in the fragments at its two ends.
  bool head_waits = false;        ///< The line may yet go on from this end, across a seam.
  bool tail_waits = false;
};

/// An end of a fragment on the top or bottom row of its strip.
struct SeamEnd {
  rules::GridEdge edge;
  std::int32_t level;
  bool is_head;
  Fragment* fragment;

  friend bool operator<(const SeamEnd& a, const SeamEnd& b) {
    return a.edge != b.edge ? a.edge < b.edge : a.level < b.level;
  }
};

/// A whole line, whose vertices are yet to be gathered.
struct Line {
  rules::LineOrder order;
  std::size_t vertex_count;  ///< With a closed line's last. 0 for a dot.
  Vertices loop;             ///< If it is a loop in one piece. Otherwise:
  Fragment* chain = nullptr;
  std::size_t start = 0;  ///< The first vertex, within that fragment.
};

/// The contours between two rows of samples.
struct Strip {
  std::int32_t first_row = 0;
  std::int32_t last_row = 0;
  Array<Line> lines{};  ///< Those whose last cell is in this strip.
  std::vector<Fragment*> fragments{};
  Array<SeamEnd> top{};
  Array<SeamEnd> bottom{};

  /// The fragment must stay where it is.
  void add(Fragment& fragment, rules::GridEdge last_edge) {
    const auto waits = [&](rules::GridEdge edge, bool is_head) {
      const std::int32_t row = rules::row_of(rules::start_of(edge));
      if (rules::runs_down(edge) || (row != first_row && row != last_row)) return false;
      (row == first_row ? top : bottom)
          .push_back({edge, fragment.summary.order.level, is_head, &fragment});
      return true;
    };
    fragment.head_waits = waits(fragment.summary.order.first_edge, true);
    fragment.tail_waits = waits(last_edge, false);
    fragment.other_end = &fragment;
    fragments.push_back(&fragment);
  }

  /// Before stitching.
  void sort_ends();
  /// Before gathering.
  void sort_lines();
};

}  // namespace transect::cpu
