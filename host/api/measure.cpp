#include "transect/measure.hpp"

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/box_about.hpp"
#include "polygon/interior.hpp"
#include "polygon/operations.hpp"
#include "transect/polygon_index.hpp"

namespace transect {

using polygon::read_each;
using polygon::Rings;

namespace {

void check_points(polygon::Path points) {
  polygon::check_vertices(points, [](std::size_t i) { return "point " + std::to_string(i); });
}

bool holds_point(const Rings& rings, const Point<double>& point, Fill fill) {
  int winding = 0;
  for (std::size_t i = 0; i < rings.size(); ++i) {
    const polygon::Enclosure found = polygon::enclosure(rings[i], point);
    if (found.on_ring) return true;
    winding += found.winding;
  }
  return polygon::is_inside(winding, polygon::inside_of(fill));
}

/// For a batch of one polygon.
Buffer<std::uint8_t> contains_each(const Context& context, const PolygonView& one,
                                   polygon::Path points) {
  polygon::check_offsets(one);
  const Rings rings = polygon::rings_of(one, 0);
  const Workers& workers = detail::workers_of(context);
  Buffer<std::uint8_t> inside(points.size());
  // Indexing a polygon costs as much as reading it some 30 times, and a look-up as 100 vertices do.
  if (points.size() > 32 && rings.vertices().size() > 128) {
    Buffer<std::int32_t> found(points.size());
    const Context on_cpu({Backend::cpu, workers.threads(), workers.instruction_set()});
    PolygonIndex(on_cpu, one).locate(points, found);
    std::ranges::transform(found, inside.begin(), [](std::int32_t number) { return number == 0; });
    return inside;
  }
  polygon::check(one);
  check_points(points);
  workers.for_ranges(points.size(), 256, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) inside[i] = holds_point(rings, points[i], one.fill);
  });
  return inside;
}

}  // namespace

Buffer<double> areas(const Context& context, const PolygonView& polygons,
                     std::optional<Fill> fill) {
  using polygon::Interior;
  const polygon::Inside inside = polygon::inside_of(polygons.filled(fill).fill);
  return polygon::for_each_value<Interior>(detail::workers_of(context), polygons,
                                           [&](Interior& interior, const Rings& rings) {
                                             interior.load(rings, inside);
                                             return interior.area();
                                           });
}

Buffer<double> signed_areas(const Context& context, const PolygonView& polygons) {
  return read_each(detail::workers_of(context), polygons, [](const Rings& rings, std::size_t) {
    double sum = 0;
    for (std::size_t i = 0; i < rings.size(); ++i) sum += polygon::signed_area(rings[i]);
    return sum;
  });
}

Buffer<Winding> windings(const Context& context, const PolygonView& polygons) {
  return read_each(detail::workers_of(context), polygons, [](const Rings& rings, std::size_t) {
    const double area = rings.size() == 0 ? 0 : polygon::signed_area(rings[0]);
    return static_cast<Winding>((area > 0) - (area < 0));
  });
}

Buffer<Box> bounds(const Context& context, const PolygonView& polygons) {
  return read_each(detail::workers_of(context), polygons, [](const Rings& rings, std::size_t) {
    return polygon::box_about(rings.vertices());
  });
}

Buffer<ExtremeVertices> extreme_vertices(const Context& context, const PolygonView& polygons) {
  return read_each(detail::workers_of(context), polygons, [](const Rings& rings, std::size_t) {
    const polygon::Path all = rings.vertices();
    const Box box = polygon::box_about(all);
    const auto first_with = [&](double Point<double>::* axis, double value) -> std::int64_t {
      if (all.empty()) return -1;
      return rings.offsets[0] + (std::ranges::find(all, value, axis) - all.begin());
    };
    return ExtremeVertices{
        first_with(&Point<double>::x, box.x0), first_with(&Point<double>::y, box.y0),
        first_with(&Point<double>::x, box.x1), first_with(&Point<double>::y, box.y1)};
  });
}

Buffer<std::uint8_t> contains(const Context& context, const PolygonView& polygons,
                              std::span<const Point<double>> points, std::optional<Fill> fill) {
  const PolygonView filled = polygons.filled(fill);
  if (polygons.size() == 1) return contains_each(context, filled, points);
  if (polygons.size() != points.size()) {
    throw InvalidInput(std::to_string(points.size()) +
                       " points need one polygon, or one each, not " +
                       std::to_string(polygons.size()));
  }
  check_points(points);
  return read_each(detail::workers_of(context), polygons,
                   [&](const Rings& rings, std::size_t i) -> std::uint8_t {
                     return holds_point(rings, points[i], filled.fill);
                   });
}

Buffer<Classes> classify(const Context& context, const PolygonView& polygons) {
  return polygon::classify(detail::workers_of(context), polygons);
}

}  // namespace transect
