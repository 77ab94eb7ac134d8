#include "transect/shapes.hpp"

#include <cmath>
#include <numbers>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"

namespace transect {

using polygon::check_vertices;

std::vector<Point<double>> regular_polygon(const RegularPolygon& shape) {
  if (shape.edges < 3) {
    throw InvalidInput("a regular polygon needs at least 3 edges, not " +
                       std::to_string(shape.edges));
  }
  std::vector<Point<double>> ring(shape.edges);
  for (int i = 0; i < shape.edges; ++i) {
    const double angle = shape.angle + 2 * std::numbers::pi * i / shape.edges;
    ring[i] = polygon::flushed({shape.centre.x + shape.radius.x * std::cos(angle),
                                shape.centre.y + shape.radius.y * std::sin(angle)});
  }
  check_vertices(ring, [](std::size_t) { return "the regular polygon"; });
  return ring;
}

std::vector<Point<double>> rectangle(const Box& box) {
  std::vector<Point<double>> ring{
      {box.x0, box.y0}, {box.x1, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}};
  check_vertices(ring, [](std::size_t) { return "the rectangle"; });
  return ring;
}

Polygons transformed(const Context& context, const PolygonView& polygons, const Affine& map) {
  polygon::check(polygons);
  Polygons moved{Buffer<Point<double>>(polygons.coords.size()), buffer_of(polygons.ring_offsets),
                 buffer_of(polygons.polygon_offsets)};
  const auto move = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const auto [x, y] = polygons.coords[i];
      moved.coords[i] =
          polygon::flushed({map.xx * x + map.xy * y + map.x0, map.yx * x + map.yy * y + map.y0});
    }
  };
  detail::workers_of(context).for_ranges(polygons.coords.size(), std::size_t{1} << 16, move);
  try {
    polygon::check(moved);
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("after the transform, ") + error.what());
  }
  return moved;
}

}  // namespace transect
