#pragma once

#include "polygon/parts.hpp"

namespace transect::polygon {

/// Merges triangles for as long as each horizontal line meets a face in one interval.
class MonotonePieces {
 public:
  void write(Interior& interior, PieceList& pieces);

 private:
  Array<bool> parts_that_are_monotone(Interior& interior);
  [[nodiscard]] bool prevents_cusp(Index h) const;

  Parts parts_;
  Faces faces_;
};

}  // namespace transect::polygon
