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

Pieces inflate(const Context& context, const PolygonView& polygons, double distance,
               const InflateOptions& options) {
  if (!std::isfinite(distance)) throw InvalidInput("the distance must be a finite number");
  if (!(options.mitre_limit >= 1)) throw InvalidInput("the mitre limit must be at least 1");
  return polygon::inflate(detail::workers_of(context), polygons.filled(options.fill), distance,
                          options);
}

}  // namespace transect
