#pragma once

#include "transect/rules/clip.hpp"

namespace transect::detail {

/// Of `ConvexPolygons` or `DeviceConvexPolygons`.
template <template <class> class Polygons, class T>
rules::ConvexEdges<T> edges_of(const Polygons<T>& polygons) {
  return {polygons.edges().data(), polygons.edge_numbers().data(), polygons.offsets().data(),
          static_cast<std::uint32_t>(polygons.size())};
}

}  // namespace transect::detail
