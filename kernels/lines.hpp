#pragma once

#include "backend/contours.hpp"
#include "chains.hpp"
#include "segments.hpp"

// From segments to ordered lines, in steps that know nothing of the samples. In between, whoever
// does know them drops the dots and places the vertices.
namespace transect::TRANSECT_KERNELS {

/// The segments of one line.
struct Chain {
  rules::LineOrder order;
  rules::GridPoint hub;
  std::uint32_t vertex_count;  ///< Set it to 0 to drop the line.
  /// 1 for a loop whose lowest grid edge is where its lowest segment ends, not where it starts.
  std::uint32_t turn;
};

struct ChainedSegments {
  Scratch<CellSegment> segments;
  Scratch<Link> links;
  Scratch<std::uint32_t> chain_of_highest;
  Scratch<Chain> chains;
};

[[nodiscard]] ChainedSegments chain_segments(Stream& stream, LinkedSegments linked);

/// What stands in `coords` until the vertex is placed.
struct Unplaced {
  rules::GridEdge edge;
  std::uint64_t level;

  static TRANSECT_RULE Unplaced at(const Point<double>& vertex) {
    return {rules::bits_of(vertex.x), rules::bits_of(vertex.y)};
  }
  [[nodiscard]] TRANSECT_RULE Point<double> disguised() const {
    return {rules::from_bits(edge), rules::from_bits(level)};
  }
};

using Contours = ResultOf<detail::BasicContours>;

/// Puts the lines in order. Their `coords` are `Unplaced`, and `level` and `border` are left empty.
[[nodiscard]] Contours lay_out_lines(Stream& stream, const ChainedSegments& chained,
                                     detail::Extras extras);

}  // namespace transect::TRANSECT_KERNELS
