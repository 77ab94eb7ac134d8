#include "polygon/shape_rows.hpp"

#include "polygon/combiner.hpp"

namespace transect::polygon {

ShapeRows::ShapeRows(std::vector<PieceList> lists, std::size_t sources)
    : lists_(std::move(lists)), rows_(sources) {
  for (const PieceList& pieces : lists_) {
    for (std::size_t first = 0, last = 0; first < pieces.size(); first = last) {
      while (last < pieces.size() && pieces.source[last] == pieces.source[first]) ++last;
      rows_[pieces.source[first]] = pieces.rings_of(first, last);
    }
  }
}

std::vector<PieceList> valid_pieces(const Workers& workers, const PolygonView& polygons) {
  const auto work = [&](Combiner& combiner, PieceList& pieces, std::size_t i) {
    combiner.add(rings_of(polygons, i)).write(inside_of(polygons.fill), pieces);
  };
  return make_pieces<Combiner>(workers, polygons, work);
}

}  // namespace transect::polygon
