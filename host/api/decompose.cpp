#include "transect/decompose.hpp"

#include "backend/context_state.hpp"
#include "polygon/convex_pieces.hpp"
#include "polygon/delaunay.hpp"
#include "polygon/monotone_pieces.hpp"
#include "polygon/operations.hpp"
#include "polygon/parts.hpp"

namespace transect {

using polygon::Interior;
using polygon::PieceList;

Pieces decompose_simple(const Context& context, const PolygonView& polygons,
                        const SimpleOptions& options) {
  using polygon::Parts;
  return polygon::read_interiors<Parts>(
      detail::workers_of(context), polygons.filled(options.fill),
      std::mem_fn(options.one_ring ? &Parts::write_keyholes : &Parts::write_polygons));
}

Pieces decompose_monotone(const Context& context, const PolygonView& polygons,
                          std::optional<Fill> fill) {
  using polygon::MonotonePieces;
  return polygon::read_interiors<MonotonePieces>(detail::workers_of(context), polygons.filled(fill),
                                                 std::mem_fn(&MonotonePieces::write));
}

Pieces decompose_convex(const Context& context, const PolygonView& polygons,
                        const ConvexOptions& options) {
  if (options.max_vertices != 0 && options.max_vertices < 3) {
    throw InvalidInput("a piece needs at least 3 vertices, not " +
                       std::to_string(options.max_vertices));
  }
  return polygon::read_interiors<polygon::ConvexPieces>(
      detail::workers_of(context), polygons.filled(options.fill),
      [&](auto& reader, Interior& interior, PieceList& pieces) {
        reader.write(interior, options.max_vertices, pieces);
      });
}

Pieces decompose_triangles(const Context& context, const PolygonView& polygons,
                           const TriangleOptions& options) {
  return polygon::read_interiors<polygon::Nothing>(
      detail::workers_of(context), polygons.filled(options.fill),
      [&](polygon::Nothing, Interior& interior, PieceList& pieces) {
        if (options.delaunay) polygon::make_delaunay(interior.points(), interior.mesh());
        pieces.add_triangles(interior);
      });
}

Triangles triangulate(const Context& context, const PolygonView& polygons,
                      const TriangleOptions& options) {
  return polygon::triangulate(detail::workers_of(context), polygons.filled(options.fill), options);
}

}  // namespace transect
