#include "oracle/simplicity.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "oracle/geos_shape.hpp"

namespace transect::oracle {
namespace {

std::span<const Point<double>> vertices_of(const Lines& lines, std::size_t line) {
  return {lines.coords.data() + lines.offsets[line], lines.coords.data() + lines.offsets[line + 1]};
}

/// GEOS lets a vertex repeat and open lines share an end, so those faults are looked for here.
bool vertices_are_distinct(const Lines& lines) {
  std::vector<std::pair<double, double>> all;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    auto vertices = vertices_of(lines, line);
    if (vertices.size() > 3 && vertices.front() == vertices.back()) vertices = vertices.subspan(1);
    for (const Point<double>& p : vertices) all.emplace_back(p.x, p.y);
  }
  std::ranges::sort(all);
  return std::ranges::adjacent_find(all) == all.end();
}

}  // namespace

bool simple_and_disjoint(const Lines& lines) {
  if (!vertices_are_distinct(lines)) return false;
  GEOSContextHandle_t geos = geos_context();
  std::vector<GEOSGeometry*> parts;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const auto vertices = vertices_of(lines, line);
    parts.push_back(GEOSGeom_createLineString_r(
        geos, GEOSCoordSeq_copyFromBuffer_r(geos, &vertices.front().x, vertices.size(), 0, 0)));
  }
  const GeosShape all(
      GEOSGeom_createCollection_r(geos, GEOS_MULTILINESTRING, parts.data(), parts.size()));
  return GEOSisSimple_r(geos, all.get()) == 1;
}

}  // namespace transect::oracle
