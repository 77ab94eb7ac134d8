#pragma once

#include "polygon/viewpoints.hpp"

namespace transect::polygon {

/// The part of a half-edge that lies between the lines of sight through two vertices. The eye is
/// on the half-edge's left, and turns counter-clockwise from `from` to `to`, by under half a turn.
struct Stretch {
  Index half_edge;
  Index from;
  Index to;
};

/// Appends the next stretch round the eye, which may continue the last.
inline void append_stretch(Array<Stretch>& stretches, const Stretch& stretch) {
  if (!stretches.empty() && stretches.back().half_edge == stretch.half_edge) {
    stretches.back().to = stretch.to;
  } else {
    stretches.push_back(stretch);
  }
}

/// Finds the stretches of wall that an eye sees, by triangular expansion: Bungiu, Hemmer,
/// Hershberger, Huang and Kröller, "Efficient computation of visibility polygons".
class VisibleStretches {
 public:
  explicit VisibleStretches(const WallMesh& mesh) : mesh_(mesh) {}

  /// Counter-clockwise. They last until the next call.
  std::span<const Stretch> seen_from(const Viewpoint& viewpoint);
  /// Whether they went all the way round, as they do unless the eye is on the mesh's boundary.
  [[nodiscard]] bool surround_eye() const { return surround_eye_; }

 private:
  [[nodiscard]] Index side_after(Index h) const;
  [[nodiscard]] Index side_before(Index h) const;
  bool expand(Stretch window);

  const WallMesh& mesh_;
  Vertex eye_{};
  bool surround_eye_ = false;
  Array<Stretch> windows_;
  Array<Stretch> seen_;
};

/// The stretches of wall that are seen through a window, found as the lower envelope of all walls.
/// It takes O(n log n), however many triangles the lines of sight cross.
Array<Stretch> envelope_through(const WallMesh& mesh, const Vertex& eye, const Stretch& window);

}  // namespace transect::polygon
