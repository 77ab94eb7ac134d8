#pragma once

#include <cstdint>

#include "polygon/plane_graph.hpp"
#include "runtime/workers.hpp"

namespace transect::polygon {

/// Rings, or lines of which those that end with their first vertex are rings.
struct Paths : Rings {
  bool all_rings;

  [[nodiscard]] bool is_ring(std::size_t i) const {
    const Path path = (*this)[i];
    return all_rings || (path.size() > 1 && path.front() == path.back());
  }
  /// GEOS reads no polygon's ring with fewer, and no line.
  [[nodiscard]] std::size_t fewest_coordinates() const { return all_rings ? 4 : 2; }
};

/// A batch's paths, cut at the vertices that must stay. A border that several share is there once.
struct Arcs {
  struct Arc {
    std::size_t first;  ///< Its ends, as places in `points`.
    std::size_t last;
    int forced = 0;  ///< How many inner vertices it needs, to stay apart from itself and others.
    bool is_free_ring = false;  ///< No vertex of it had to stay, so it starts at its lowest.
  };

  Array<Vertex> points;      ///< Arc by arc, then the vertices that are in none.
  Array<std::uint8_t> kept;  ///< By point. At first these are the ends and the lone vertices.
  Array<Arc> arcs;
  Array<Edge> edges;      ///< Those whose ends both stay, by places in `points`. They may repeat.
  Array<Index> place_of;  ///< For each of `paths.vertices()`, where it is in `points`.
};

/// `pinned` is empty, or has an entry for each of `paths.vertices()`.
Arcs find_arcs(const Workers& workers, const Paths& paths, std::span<const std::uint8_t> pinned);

}  // namespace transect::polygon
