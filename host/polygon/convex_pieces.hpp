#pragma once

#include "polygon/faces.hpp"
#include "polygon/interior.hpp"
#include "polygon/piece_list.hpp"

namespace transect::polygon {

/// Merges Delaunay triangles while they stay convex (Hertel and Mehlhorn), then swings diagonals
/// to where one of them serves two reflex corners, which frees another.
class ConvexPieces {
 public:
  /// `max_vertices` is 0 for no limit.
  void write(Interior& interior, std::size_t max_vertices, PieceList& pieces);

 private:
  [[nodiscard]] bool needed_at_origin(Index h) const;
  bool remove_if_spare(Index h);
  void swing(Index h, bool must_gain);

  Faces faces_;
  Array<Index> diagonals_;
};

}  // namespace transect::polygon
