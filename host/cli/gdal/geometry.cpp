#include "cli/gdal/geometry.hpp"

#include <ogr_geometry.h>

#include <memory>
#include <new>
#include <vector>

namespace transect::cli {
namespace {

using Path = std::span<const Point<double>>;

OGRRawPoint* raw_points(Path path) {
  static_assert(sizeof(OGRRawPoint) == sizeof(Point<double>));
  return reinterpret_cast<OGRRawPoint*>(const_cast<Point<double>*>(path.data()));
}

/// GDAL's C API can only copy vertices, and one band of a large map may have a gigabyte of them.
template <class Curve>
class Borrowing final : public Curve {
 public:
  explicit Borrowing(Path path) {
    this->paoPoints = raw_points(path);
    this->nPointCount = static_cast<int>(path.size());
  }
  Borrowing(const Borrowing&) = delete;
  Borrowing& operator=(const Borrowing&) = delete;
  ~Borrowing() override { this->paoPoints = nullptr; }
};

template <class Curve>
std::unique_ptr<Curve> curve_of(const Geometry& geometry, std::size_t part, Vertices vertices) {
  const Path path = geometry.part(part);
  if (vertices == Vertices::borrowed && !geometry.has_z() && !geometry.has_m()) {
    return std::make_unique<Borrowing<Curve>>(path);
  }
  const auto of_part = [&](std::span<const double> values) {
    return values.empty() ? nullptr : &values[geometry.start_of(part)];
  };
  const std::vector<double> level(geometry.z ? path.size() : 0, geometry.z.value_or(0));
  auto curve = std::make_unique<Curve>();
  curve->setPoints(static_cast<int>(path.size()), raw_points(path),
                   geometry.z ? level.data() : of_part(geometry.heights),
                   of_part(geometry.measures));
  if (curve->getNumPoints() != std::ssize(path)) throw std::bad_alloc();
  return curve;
}

std::unique_ptr<OGRGeometry> single_of(const Geometry& geometry, Vertices vertices) {
  if (geometry.kind == GeometryKind::point) {
    return std::make_unique<OGRPoint>(geometry.coords[0].x, geometry.coords[0].y);
  }
  if (geometry.kind == GeometryKind::line) return curve_of<OGRLineString>(geometry, 0, vertices);
  auto polygon = std::make_unique<OGRPolygon>();
  for (std::size_t i = 0; i < geometry.parts(); ++i) {
    polygon->addRingDirectly(curve_of<OGRLinearRing>(geometry, i, vertices).release());
  }
  return polygon;
}

template <class Collection>
std::unique_ptr<OGRGeometry> collection_of(const Geometry& geometry, Vertices vertices) {
  auto collection = std::make_unique<Collection>();
  for (std::size_t i = 0; i < geometry.members(); ++i) {
    collection->addGeometryDirectly(single_of(geometry.member(i), vertices).release());
  }
  return collection;
}

}  // namespace

OGRGeometryH to_ogr(const Geometry& geometry, Vertices vertices) {
  const auto multi_of = geometry.kind == GeometryKind::line ? collection_of<OGRMultiLineString>
                                                            : collection_of<OGRMultiPolygon>;
  return OGRGeometry::ToHandle(
      (geometry.multi ? multi_of : single_of)(geometry, vertices).release());
}

}  // namespace transect::cli
