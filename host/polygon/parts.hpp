#pragma once

#include "polygon/faces.hpp"
#include "polygon/interior.hpp"
#include "polygon/piece_list.hpp"

namespace transect::polygon {

/// Reads the connected parts of a region's interior off its mesh.
class Parts {
 public:
  /// One OGC-valid polygon for each part.
  void write_polygons(Interior& interior, PieceList& pieces);
  /// Afterwards, the number among those polygons of the one that holds a triangle.
  [[nodiscard]] Index part_of(Index triangle) const { return part_of_[triangle]; }
  /// One weakly simple ring for each part.
  void write_keyholes(Interior& interior, PieceList& pieces);

 private:
  static constexpr Index several = -2;

  template <class Cross, class Finish>
  void flood(const Mesh& mesh, const Cross& cross, const Finish& finish);
  void write_part(const Mesh& mesh, Path points, std::span<const Index> boundary,
                  PieceList& pieces);
  void follow_boundary(const Mesh& mesh, Path points, Index first);
  void end_loop(Path points, std::size_t start);

  Array<Index> part_of_;  ///< By triangle.
  Array<Index> pending_;
  Array<Index> boundary_;
  Array<std::uint8_t> followed_;  ///< By half-edge.
  Array<Index> leaving_;  ///< By vertex: the boundary half-edge that starts there, or `several`.
  Array<Index> trail_;
  Array<Index> place_in_trail_;  ///< By vertex.
  RingList loops_;
  std::size_t shell_ = 0;
  Faces faces_;
};

}  // namespace transect::polygon
