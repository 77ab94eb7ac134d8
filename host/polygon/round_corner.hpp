#pragma once

#include <array>

#include "polygon/rings.hpp"

namespace transect::polygon {

/// Far more than rounding can move a vertex that is computed from these points, at 1024 times the
/// unit roundoff.
double rounding_margin(Path points);

/// A corner and the parabola that rounds it, which has the corner's edges as tangents. The parabola
/// is drawn as more tangents, evenly spread in direction, so the result stays outside it.
class RoundCorner {
 public:
  /// A vertex of the rounded corner: the apex, moved by these shares of its two edges.
  struct Shares {
    double before;
    double after;
  };
  static constexpr std::size_t most_vertices = 16;

  /// The parabola takes at most half of each edge, and is within the tolerance of the apex. A
  /// corner gives the same vertices whichever way a path runs through it.
  RoundCorner(const Vertex& before, const Vertex& apex, const Vertex& after, double tolerance);

  /// False for a corner that turns by 15 degrees or less, and for one too small to be drawn.
  [[nodiscard]] bool is_sharp() const { return halvings_ > 0; }
  /// Where the parabola starts, the apex, and where it ends.
  [[nodiscard]] std::array<Vertex, 3> triangle() const {
    return {at({reach_.before, 0}), apex_, at({0, reach_.after})};
  }
  /// The factor by which the parabola must shrink towards the apex to pass through a point.
  /// Infinite for a point that is not between the edges.
  [[nodiscard]] double scale_to_reach(const Vertex& point) const;
  void shrink(double factor) { reach_ = {reach_.before * factor, reach_.after * factor}; }

  /// Writes the vertices in order, and returns them.
  std::span<const Shares> draw(std::array<Shares, most_vertices>& room) const;
  [[nodiscard]] Vertex at(const Shares& shares) const;
  /// Whether the vertices, as rounded, keep apart and all turn as the corner does.
  [[nodiscard]] bool survives_rounding() const;

 private:
  Vertex apex_;
  Vertex to_before_;
  Vertex to_after_;
  Shares lengths_{};
  Shares reach_{};
  int halvings_ = 0;  ///< Of the turn, which give the turn at each vertex.
  double half_sine_ = 0;
  double half_cosine_ = 0;
};

}  // namespace transect::polygon
