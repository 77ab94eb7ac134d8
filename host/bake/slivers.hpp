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
};

/// The least distance between two parallel lines that enclose the piece is under `thickness`.
[[nodiscard]] bool is_thinner(polygon::Path piece, double thickness);

/// Joins each piece that is too thin to a neighbour, if the two can be divided again into pieces
/// that keep to the limits. The pieces cover the same region afterwards.
void mend_slivers(std::vector<Piece>& pieces, const PieceLimits& limits);

}  // namespace transect::sprite
