#pragma once

#include <variant>

#include "array.hpp"
#include "transect/convex_polygons.hpp"

namespace transect::python {

template <class T, Memory Where>
using ConvexPolygonsIn =
    std::conditional_t<Where == Memory::host, ConvexPolygons<T>, DeviceConvexPolygons<T>>;

/// Convex polygons in either precision and either memory.
struct AnyConvexPolygons {
  std::variant<ConvexPolygons<float>, ConvexPolygons<double>, DeviceConvexPolygons<float>,
               DeviceConvexPolygons<double>>
      any;

  template <class T, Memory Where>
  [[nodiscard]] const ConvexPolygonsIn<T, Where>& as() const {
    return std::get<ConvexPolygonsIn<T, Where>>(any);
  }
};

}  // namespace transect::python
