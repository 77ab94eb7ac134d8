#pragma once

#include "polygon/rings.hpp"

namespace transect::polygon {

/// Counter-clockwise triangles. Half-edges 3t, 3t + 1 and 3t + 2 go round triangle t.
struct Mesh {
  Array<Index> origin;    ///< The vertex at which each half-edge starts.
  Array<Index> opposite;  ///< The half-edge that runs the other way; `none` along a boundary.

  [[nodiscard]] Index half_edges() const { return static_cast<Index>(origin.size()); }
  static Index next(Index h) { return h + 1 - 3 * (static_cast<std::uint32_t>(h) % 3 == 2); }
  static Index previous(Index h) { return h - 1 + 3 * (static_cast<std::uint32_t>(h) % 3 == 0); }

  void join(Index h, Index other) {
    opposite[h] = other;
    if (other != none) opposite[other] = h;
  }
};

}  // namespace transect::polygon
