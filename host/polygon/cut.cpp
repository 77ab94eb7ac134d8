#include <cmath>

#include "polygon/box_about.hpp"
#include "polygon/operations.hpp"
#include "polygon/parts.hpp"

namespace transect::polygon {
namespace {

/// Whether all the points are strictly on one side of the blade's line.
bool passes_by(Path points, const Segment<double>& blade) {
  const bool left = orientation(blade.start, blade.end, points[0]) > 0;
  return std::ranges::all_of(points, [&](const Vertex& p) {
    const double side = orientation(blade.start, blade.end, p);
    return left ? side > 0 : side < 0;
  });
}

/// The blade as a path that reaches past the points as far as it may. The points that lie on it are
/// on the path, so that rounding a far end cannot leave a sliver beside them.
Array<Vertex> wall_through(Path points, const Segment<double>& blade, Reach reach) {
  const auto [start, end] = blade;
  if (reach == Reach::segment) return {start, end};
  const Vertex step{end.x - start.x, end.y - start.y};
  const auto axis = std::fabs(step.x) > std::fabs(step.y) ? &Vertex::x : &Vertex::y;
  const auto before = [&](const Vertex& p, const Vertex& q) {
    return step.*axis > 0 ? p.*axis < q.*axis : p.*axis > q.*axis;
  };
  // A power of two keeps the ends exact where the coordinates have few bits.
  const double span = largest_coordinate(points) + std::fabs(start.*axis);
  const double steps = std::ldexp(2.0, std::ilogb(span) - std::ilogb(step.*axis) + 1);
  const auto stepped = [&](double t) {
    return flushed({start.x + t * step.x, start.y + t * step.y});
  };

  Array<Vertex> wall{reach == Reach::line ? stepped(-steps) : start};
  for (const Vertex& p : points) {
    if (orientation(start, end, p) == 0 && before(wall[0], p)) wall.push_back(p);
  }
  std::ranges::sort(wall, before);
  wall.push_back(stepped(steps));
  return wall;
}

}  // namespace

Pieces cut(const Workers& workers, const PolygonView& polygons, const Segment<double>& blade,
           const CutOptions& options) {
  return read_interiors<Parts>(
      workers, polygons, [&](Parts& parts, Interior& interior, PieceList& pieces) {
        if (interior.mesh().half_edges() == 0) return;
        if (!passes_by(interior.points(), blade)) {
          interior.add_wall(wall_through(interior.points(), blade, options.reach));
        }
        parts.write_polygons(interior, pieces);
      });
}

}  // namespace transect::polygon
