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
std::unique_ptr<Curve> curve_of(Path path, std::optional<double> z, Vertices vertices) {
  if (vertices == Vertices::borrowed && !z) return std::make_unique<Borrowing<Curve>>(path);
  auto curve = std::make_unique<Curve>();
  std::vector<double> heights(z ? path.size() : 0, z.value_or(0));
  curve->setPoints(static_cast<int>(path.size()), raw_points(path), z ? heights.data() : nullptr);
  if (curve->getNumPoints() != std::ssize(path)) throw std::bad_alloc();
  return curve;
}

}  // namespace

OGRGeometryH to_ogr(const Geometry& geometry, Vertices vertices) {
  if (geometry.kind == GeometryKind::point) {
    return OGRGeometry::ToHandle(new OGRPoint(geometry.coords[0].x, geometry.coords[0].y));
  }
  if (geometry.kind == GeometryKind::line) {
    return OGRGeometry::ToHandle(
        curve_of<OGRLineString>(geometry.coords, geometry.z, vertices).release());
  }
  auto polygon = std::make_unique<OGRPolygon>();
  for (std::size_t i = 0; i < geometry.parts(); ++i) {
    polygon->addRingDirectly(
        curve_of<OGRLinearRing>(geometry.part(i), geometry.z, vertices).release());
  }
  return OGRGeometry::ToHandle(polygon.release());
}

}  // namespace transect::cli
