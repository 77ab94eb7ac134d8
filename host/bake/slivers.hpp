#pragma once

#include <cstddef>
#include <vector>

#include "polygon/rings.hpp"

namespace transect::sprite {

/// An open ring, strictly convex and counter-clockwise.
using Piece = std::vector<polygon::Vertex>;

struct PieceLimits {
  std::size_t max_vertices;
  double min_thickness;
  /// An engine's linear slop, or 0. It welds vertices within four of these, and drops a vertex that
  /// is within two of the line through its neighbours.
  double slop = 0;
};

/// The least distance between two parallel lines that enclose the piece is under `thickness`.
[[nodiscard]] bool is_thinner(polygon::Path piece, double thickness);

/// Whether an engine would keep all of a piece's vertices.
[[nodiscard]] bool loads(polygon::Path piece, double slop);

/// Joins each piece that is too thin or does not load to a neighbour, if the two can be divided
/// again into pieces that keep to the limits. The pieces cover the same region afterwards.
void mend_slivers(std::vector<Piece>& pieces, const PieceLimits& limits);

}  // namespace transect::sprite
