#include "transect/reshape.hpp"

#include <array>
#include <cmath>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/operations.hpp"

namespace transect {

Pieces cut(const Context& context, const PolygonView& polygons, const Segment<double>& blade,
           const CutOptions& options) {
  polygon::check_vertices(std::array{blade.start, blade.end},
                          [](std::size_t) { return "the blade"; });
  if (blade.start == blade.end) throw InvalidInput("the blade needs two different points");
  return polygon::cut(detail::workers_of(context), polygons.filled(options.fill), blade, options);
}

static void check_offset(double distance, const InflateOptions& options) {
  if (!std::isfinite(distance)) throw InvalidInput("the distance must be a finite number");
  if (!(options.mitre_limit >= 1)) throw InvalidInput("the mitre limit must be at least 1");
  if (options.tolerance && !(*options.tolerance >= 1e-9 * std::fabs(distance))) {
    throw InvalidInput("the tolerance must be at least a billionth of the distance");
  }
}

Pieces inflate(const Context& context, const PolygonView& polygons, double distance,
               const InflateOptions& options) {
  check_offset(distance, options);
  return polygon::inflate(detail::workers_of(context), polygons.filled(options.fill), distance,
                          options);
}

Pieces inflate(const Context& context, const LinesView& lines, double distance,
               const InflateOptions& options) {
  check_offset(distance, options);
  return polygon::inflate(detail::workers_of(context), polygon::Rings{lines.coords, lines.offsets},
                          distance, options);
}

Pieces minkowski_sum(const Context& context, const PolygonView& polygons,
                     std::span<const Point<double>> convex) {
  polygon::check_vertices(
      convex, [](std::size_t i) { return "vertex " + std::to_string(i) + " of the body"; });
  PolygonBuilder body;
  if (!classify(context, body.add(convex))[0].convex) {
    throw InvalidInput("the body must be a convex ring with an area");
  }
  return polygon::minkowski_sum(detail::workers_of(context), polygons,
                                polygon::opened(convex_hull(context, body).coords));
}

Pieces convex_hull(const Context& context, const PolygonView& polygons) {
  return polygon::convex_hull(detail::workers_of(context), polygons);
}

Pieces convex_hull(const Context& context, const LinesView& lines) {
  return convex_hull(context, polygon::LinesAsRings(lines).view());
}

}  // namespace transect
