#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "transect/rules/cell.hpp"

namespace transect::cpu {

/// A piece of a line that ends at a void, or at the top or bottom of its strip.
struct Fragment {
  const Point<double>* vertices;  ///< One more than there are segments.
  std::uint32_t segments;
  std::int32_t level;
  rules::GridEdge first_edge;
  rules::GridEdge lowest_edge;
  std::uint32_t lowest_at;  ///< The vertex on that edge.
  rules::GridPoint last_cell;
  rules::GridPoint pivot;  ///< That of all its crossings, or `no_point`.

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
  std::uint32_t fragment;

  friend bool operator<(const SeamEnd& a, const SeamEnd& b) {
    return a.edge != b.edge ? a.edge < b.edge : a.level < b.level;
  }
};

/// A whole line, whose vertices are yet to be gathered.
struct Line {
  rules::LineOrder order;
  const Point<double>* vertices;  ///< The first of them.
  const Fragment* chain;          ///< The fragment that holds it; null for a loop in one piece.
  std::size_t vertex_count;       ///< With a closed line's last.
};

/// The contours between two rows of samples.
struct Strip {
  std::int32_t first_row = 0;
  std::int32_t last_row = 0;
  std::vector<Line> lines;  ///< Those whose last cell is in this strip.
  std::vector<Fragment> fragments;
  std::vector<SeamEnd> top;  ///< Sorted, as is `bottom`.
  std::vector<SeamEnd> bottom;
};

}  // namespace transect::cpu
