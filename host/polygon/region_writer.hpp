#pragma once

#include "polygon/parts.hpp"
#include "polygon/visible_stretches.hpp"

namespace transect::polygon {

/// Rounds the stretches that an eye sees to valid polygons.
class RegionWriter {
 public:
  RegionWriter(const WallMesh& mesh, const Box& bounds) : mesh_(mesh), bounds_(bounds) {}

  void write(const Vertex& eye, std::span<const Stretch> stretches, bool surround_eye,
             PieceList& pieces);

 private:
  const WallMesh& mesh_;
  Box bounds_;
  Array<Vertex> ring_;
  Array<Vertex> corners_;
  Interior interior_;
  Parts parts_;
};

}  // namespace transect::polygon
