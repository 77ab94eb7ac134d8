#include "transect/measure.hpp"

#include "polygon/batch.hpp"
#include "polygon/interior.hpp"
#include "polygon/point_tree.hpp"
#include "transect/polygon_index.hpp"

namespace transect {

using polygon::for_each_value;
using polygon::Nothing;
using polygon::Rings;

Buffer<double> areas(const Context& context, const PolygonView& polygons, Fill fill) {
  using polygon::Interior;
  return for_each_value<Interior>(context, polygons, [&](Interior& interior, const Rings& rings) {
    interior.load(rings, polygon::inside_of(fill));
    return interior.area();
  });
}

Buffer<Winding> windings(const Context& context, const PolygonView& polygons) {
  return for_each_value<Nothing>(context, polygons, [](Nothing, const Rings& rings) {
    return static_cast<Winding>(rings.size() == 0 ? 0 : polygon::winding_of(rings[0]));
  });
}

Buffer<Box> bounds(const Context& context, const PolygonView& polygons) {
  return for_each_value<Nothing>(context, polygons, [](Nothing, const Rings& rings) {
    return polygon::box_about(rings.vertices());
  });
}

Buffer<ExtremeVertices> extreme_vertices(const Context& context, const PolygonView& polygons) {
  return for_each_value<Nothing>(context, polygons, [](Nothing, const Rings& rings) {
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
                              std::span<const Point<double>> points, Fill fill) {
  polygon::check(polygons);
  if (polygons.size() != 1 && polygons.size() != points.size()) {
    throw InvalidInput(std::to_string(points.size()) +
                       " points need one polygon, or one each, not " +
                       std::to_string(polygons.size()));
  }
  polygon::check_vertices(points, [](std::size_t i) { return "point " + std::to_string(i); });
  const auto holds = [fill](const Rings& rings, const Point<double>& point) {
    int winding = 0;
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const polygon::Enclosure found = polygon::enclosure(rings[i], point);
      if (found.on_ring) return true;
      winding += found.winding;
    }
    return polygon::is_inside(winding, polygon::inside_of(fill));
  };
  Buffer<std::uint8_t> inside(points.size());
  // Indexing a polygon costs as much as reading it a few times, and a look-up as 100 vertices do.
  if (polygons.size() == 1 && points.size() > 16 &&
      polygon::rings_of(polygons, 0).vertices().size() > 128) {
    Buffer<std::int32_t> found(points.size());
    const Context on_cpu = Context::cpu(polygon::workers_of(context).threads());
    PolygonIndex(on_cpu, polygons, fill).locate(points, found);
    std::ranges::transform(found, inside.begin(), [](std::int32_t number) { return number == 0; });
    return inside;
  }
  polygon::workers_of(context).for_ranges(points.size(), 256, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      inside[i] = holds(polygon::rings_of(polygons, polygons.size() == 1 ? 0 : i), points[i]);
    }
  });
  return inside;
}

}  // namespace transect
