#include <limits>

#include "polygon/batch.hpp"
#include "polygon/delaunay.hpp"
#include "polygon/interior.hpp"
#include "polygon/operations.hpp"

namespace transect::polygon {
namespace {

/// The triangles of consecutive polygons.
struct TriangleList {
  struct Counts {
    std::size_t vertices;
    std::size_t corners;
  };

  Array<Vertex> vertices;
  Array<Index> corners;  ///< Each numbered within its polygon.
  Array<Counts> counts;  ///< By polygon.
};

/// Copying a long array would cost as much again in fresh pages, so it changes hands if it can.
template <class T>
void use_up(Array<T>& items, Array<T>& list) {
  constexpr std::size_t long_array = std::size_t{1} << 16;
  if (list.empty() && items.size() >= long_array) {
    list = std::move(items);
  } else {
    list.append(items);
  }
}

Triangles joined(const Workers& workers, std::vector<TriangleList> lists) {
  struct Place {
    std::size_t vertex = 0;
    std::size_t triangle = 0;
    std::size_t polygon = 0;
  };
  Array<Place> places(1, {});
  for (const TriangleList& list : lists) {
    const Place at = places.back();
    places.push_back({at.vertex + list.vertices.size(), at.triangle + list.corners.size() / 3,
                      at.polygon + list.counts.size()});
  }
  const Place total = places.back();
  if (total.vertex > std::numeric_limits<std::uint32_t>::max()) {
    throw InvalidInput("the triangles have over 2^32 vertices; pass fewer polygons at a time");
  }
  Triangles all{Buffer<Vertex>(total.vertex), Buffer<std::array<std::uint32_t, 3>>(total.triangle),
                Buffer<std::int64_t>(total.polygon + 1)};
  all.offsets[0] = 0;
  workers.for_each(lists.size(), [&](std::size_t i) {
    const TriangleList list = std::move(lists[i]);
    Place at = places[i];
    std::ranges::copy(list.vertices, all.vertices.begin() + at.vertex);
    const Index* corner = list.corners.data();
    for (const auto& [vertices, corners] : list.counts) {
      const auto base = static_cast<std::uint32_t>(at.vertex);
      for (const Index* end = corner + corners; corner != end; corner += 3) {
        all.corners[at.triangle++] = {base + corner[0], base + corner[1], base + corner[2]};
      }
      at.vertex += vertices;
      all.offsets[++at.polygon] = static_cast<std::int64_t>(at.triangle);
    }
  });
  return all;
}

}  // namespace

Triangles triangulate(const Workers& workers, const PolygonView& polygons,
                      const TriangleOptions& options) {
  const auto work = [&](Interior& interior, TriangleList& list, std::size_t i) {
    interior.load(rings_of(polygons, i), inside_of(polygons.fill));
    if (options.delaunay) make_delaunay(interior.points(), interior.mesh());
    list.counts.push_back({interior.points().size(), interior.mesh().origin.size()});
    use_up(interior.points(), list.vertices);
    use_up(interior.mesh().origin, list.corners);
  };
  return joined(workers, for_each_polygon<Interior, TriangleList>(workers, polygons, work));
}

}  // namespace transect::polygon
