#pragma once

#include "polygon/brush.hpp"
#include "polygon/plane_graph.hpp"

namespace transect::polygon {

/// The faces into which a line divides the plane, as outlines. The first is of the outer face.
class LineFaces {
 public:
  /// A line without a length has none.
  void load(Path line);

  [[nodiscard]] std::size_t size() const { return faces_.rings().size(); }
  [[nodiscard]] Outline operator[](std::size_t i) const {
    const Path ring = faces_.rings()[i];
    return {ring, std::span(roles_).subspan(faces_.offsets[i], ring.size())};
  }

 private:
  void link_half_edges();
  [[nodiscard]] Index start_of(Index h) const {
    return h % 2 == 0 ? graph_.edges[h / 2].low : graph_.edges[h / 2].high;
  }

  GraphBuilder builder_;
  PlaneGraph graph_;
  Array<Index> ends_;       ///< By vertex, of its half-edges in `by_vertex_`.
  Array<Index> by_vertex_;  ///< Counter-clockwise round each.
  Array<Index> next_;       ///< By half-edge, along the face on its right.
  RingList faces_;
  Array<Role> roles_;
};

}  // namespace transect::polygon
