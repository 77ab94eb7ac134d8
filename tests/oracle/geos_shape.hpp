#pragma once

#include <geos_c.h>

#include <memory>
#include <vector>

#include "support/polygon_slice.hpp"

// Polygons as GEOS has them.
namespace transect::oracle {

inline GEOSContextHandle_t geos_context() {
  static const std::shared_ptr<GEOSContextHandle_HS> context(GEOS_init_r(), GEOS_finish_r);
  return context.get();
}

class GeosShape {
 public:
  explicit GeosShape(GEOSGeometry* owned)
      : shape_(owned, [](GEOSGeometry* shape) { GEOSGeom_destroy_r(geos_context(), shape); }) {}
  /// One polygon, or a collection of any other number. The rings are closed.
  explicit GeosShape(const PolygonView& polygons) : GeosShape(convert(polygons)) {}

  [[nodiscard]] static GeosShape multipolygon(const PolygonView& polygons) {
    return GeosShape(collect(polygons, GEOS_MULTIPOLYGON));
  }

  [[nodiscard]] const GEOSGeometry* get() const { return shape_.get(); }
  [[nodiscard]] bool valid() const {
    return get() != nullptr && GEOSisValid_r(geos_context(), get()) == 1;
  }
  [[nodiscard]] int parts() const { return GEOSGetNumGeometries_r(geos_context(), get()); }
  [[nodiscard]] double area() const {
    double area = 0;
    GEOSArea_r(geos_context(), get(), &area);
    return area;
  }

  /// Calls a GEOS function that makes a shape from this one.
  template <class Function, class... Arguments>
  [[nodiscard]] GeosShape apply(Function function, Arguments... arguments) const {
    return GeosShape(function(geos_context(), get(), arguments...));
  }

  [[nodiscard]] GeosShape mitred(double distance, double limit) const {
    return apply(GEOSBufferWithStyle_r, distance, 8, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, limit);
  }

 private:
  static GEOSGeometry* collect(const PolygonView& polygons, int type) {
    std::vector<GEOSGeometry*> parts;
    for (std::size_t i = 0; i < polygons.size(); ++i)
      parts.push_back(convert(test::slice(polygons, i)));
    return GEOSGeom_createCollection_r(geos_context(), type, parts.data(), parts.size());
  }

  static GEOSGeometry* convert(const PolygonView& polygons) {
    if (polygons.size() != 1) return collect(polygons, GEOS_GEOMETRYCOLLECTION);
    GEOSContextHandle_t geos = geos_context();
    std::vector<GEOSGeometry*> parts;
    for (const test::RingSpan ring : test::rings_in(polygons)) {
      parts.push_back(GEOSGeom_createLinearRing_r(
          geos, GEOSCoordSeq_copyFromBuffer_r(geos, &ring.front().x, ring.size(), 0, 0)));
    }
    return GEOSGeom_createPolygon_r(geos, parts[0], parts.data() + 1, parts.size() - 1);
  }

  std::shared_ptr<GEOSGeometry> shape_;
};

/// The polygons that are valid. Given a limit, only those of one ring with at most so many corners.
inline PolygonBuilder valid_polygons(const PolygonView& all, std::size_t limit = 0) {
  PolygonBuilder chosen;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const PolygonView polygon = test::slice(all, i);
    const std::vector<test::RingSpan> rings = test::rings_in(polygon);
    if (limit != 0 && (rings.size() > 1 || rings[0].size() > limit + 1)) continue;
    if (GeosShape(polygon).valid()) test::append(chosen, polygon);
  }
  return chosen;
}

}  // namespace transect::oracle
