#pragma once

#include <vector>

#include "polygon/piece_list.hpp"

namespace transect::polygon {

/// Pieces, with the rings of all those from one source taken as one shape.
class ShapeRows {
 public:
  ShapeRows() = default;
  ShapeRows(std::vector<PieceList> lists, std::size_t sources);
  // The rows point into the lists, which a move leaves in place.
  ShapeRows(ShapeRows&&) = default;
  ShapeRows& operator=(ShapeRows&&) = default;

  [[nodiscard]] std::span<const Rings> rows() const { return rows_; }
  [[nodiscard]] const Rings& operator[](std::size_t source) const { return rows_[source]; }

 private:
  std::vector<PieceList> lists_;
  std::vector<Rings> rows_;
};

/// Each polygon's region, with a winding number of 1 inside. Checks the batch.
std::vector<PieceList> valid_pieces(const Workers& workers, const PolygonView& polygons);
inline ShapeRows valid_rows(const Workers& workers, const PolygonView& polygons) {
  return {valid_pieces(workers, polygons), polygons.size()};
}

}  // namespace transect::polygon
