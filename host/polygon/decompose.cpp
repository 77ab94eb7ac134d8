#include "transect/decompose.hpp"

#include <limits>

#include "polygon/convex_pieces.hpp"
#include "polygon/delaunay.hpp"
#include "polygon/parts.hpp"

namespace transect {
namespace polygon {
namespace {

class MonotonePieces {
 public:
  void write(Interior& interior, PieceList& pieces) {
    const std::vector<bool> whole = parts_that_are_monotone(interior);
    faces_.reset(interior.points(), interior.mesh());
    for (Index h = 0; h < faces_.half_edges(); ++h) {
      if (faces_.twin(h) < h) continue;
      if (whole[parts_.part_of(h / 3)] || !(prevents_cusp(h) || prevents_cusp(faces_.twin(h))))
        faces_.remove(h);
    }
    faces_.trace_rings([&](Path ring) { pieces.add_piece(ring); });
  }

 private:
  /// The sweep order takes a level edge as rising to the right, and would cut at some of them.
  std::vector<bool> parts_that_are_monotone(Interior& interior) {
    PieceList parts;
    parts_.write_polygons(interior, parts);
    std::vector<bool> monotone;
    std::int64_t shell = 0;
    for (const std::int64_t end : parts.ring_ends) {
      monotone.push_back(end == shell + 1 && is_monotone(parts.list.rings()[shell]));
      shell = end;
    }
    return monotone;
  }

  /// A face is monotone unless it has a reflex corner with both neighbours above it or both below.
  [[nodiscard]] bool prevents_cusp(Index h) const {
    const auto [before, after] = faces_.neighbours_without(h);
    const Index v = faces_.vertex(h);
    return (faces_.vertex(before) < v) == (faces_.vertex(after) < v) &&
           orientation(faces_.point(before), faces_.point(h), faces_.point(after)) < 0;
  }

  Parts parts_;
  Faces faces_;
};

struct TriangleList {
  Array<Vertex> vertices;
  Array<Index> corners;                      ///< Each numbered within its polygon.
  Array<std::array<std::size_t, 2>> counts;  ///< Of both, by polygon.
};

}  // namespace
}  // namespace polygon

using polygon::Interior;
using polygon::PieceList;

Pieces decompose_simple(const Context& context, const PolygonView& polygons,
                        const SimpleOptions& options) {
  using polygon::Parts;
  return polygon::read_interiors<Parts>(
      context, polygons, options.fill,
      std::mem_fn(options.one_ring ? &Parts::write_keyholes : &Parts::write_polygons));
}

Pieces decompose_monotone(const Context& context, const PolygonView& polygons, Fill fill) {
  using polygon::MonotonePieces;
  return polygon::read_interiors<MonotonePieces>(context, polygons, fill,
                                                 std::mem_fn(&MonotonePieces::write));
}

Pieces decompose_convex(const Context& context, const PolygonView& polygons,
                        const ConvexOptions& options) {
  if (options.max_vertices != 0 && options.max_vertices < 3) {
    throw InvalidInput("a piece needs at least 3 vertices, not " +
                       std::to_string(options.max_vertices));
  }
  return polygon::read_interiors<polygon::ConvexPieces>(
      context, polygons, options.fill, [&](auto& reader, Interior& interior, PieceList& pieces) {
        reader.write(interior, options.max_vertices, pieces);
      });
}

Pieces decompose_triangles(const Context& context, const PolygonView& polygons,
                           const TriangleOptions& options) {
  return polygon::read_interiors<polygon::Nothing>(
      context, polygons, options.fill,
      [&](polygon::Nothing, Interior& interior, PieceList& pieces) {
        if (options.delaunay) polygon::make_delaunay(interior.points(), interior.mesh());
        pieces.add_triangles(interior);
      });
}

Triangles triangulate(const Context& context, const PolygonView& polygons,
                      const TriangleOptions& options) {
  using polygon::TriangleList;
  const auto lists = polygon::for_each_polygon<Interior, TriangleList>(
      context, polygons, [&](Interior& interior, TriangleList& list, std::size_t i) {
        interior.load(polygon::rings_of(polygons, i), polygon::inside_of(options.fill));
        if (options.delaunay) polygon::make_delaunay(interior.points(), interior.mesh());
        const polygon::Array<polygon::Index>& corners = interior.mesh().origin;
        list.vertices.append(interior.points());
        list.corners.append(corners);
        list.counts.push_back({interior.points().size(), corners.size()});
      });
  std::size_t vertices = 0;
  std::size_t corners = 0;
  for (const TriangleList& list : lists) {
    vertices += list.vertices.size();
    corners += list.corners.size();
  }
  if (vertices > std::numeric_limits<std::uint32_t>::max()) {
    throw InvalidInput("the triangles have over 2^32 vertices; pass fewer polygons at a time");
  }
  Triangles all{Buffer<Point<double>>(vertices), Buffer<std::array<std::uint32_t, 3>>(corners / 3),
                Buffer<std::int64_t>(polygons.size() + 1)};
  std::int64_t* offset = all.offsets.begin();
  *offset = 0;
  auto* triangle = all.corners.begin();
  std::uint32_t base = 0;
  for (const TriangleList& list : lists) {
    std::ranges::copy(list.vertices, all.vertices.begin() + base);
    const polygon::Index* corner = list.corners.data();
    for (const auto& [vertex_count, corner_count] : list.counts) {
      for (const polygon::Index* end = corner + corner_count; corner != end; corner += 3) {
        *triangle++ = {base + corner[0], base + corner[1], base + corner[2]};
      }
      base += vertex_count;
      *++offset = triangle - all.corners.begin();
    }
  }
  return all;
}

}  // namespace transect
