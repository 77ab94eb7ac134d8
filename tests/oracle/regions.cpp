#include "oracle/regions.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "oracle/geos_shape.hpp"
#include "oracle/polygons.hpp"

namespace transect::oracle {
namespace {

std::string geos_fault(const GeosShape& shape) {
  if (shape.valid()) return "";
  char* text = GEOSisValidReason_r(geos_context(), shape.get());
  std::string reason = text;
  GEOSFree_r(geos_context(), text);
  return reason;
}

std::string ring_fault(test::RingSpan ring, bool is_shell) {
  if (ring.size() < 4 || ring.front() != ring.back()) return "a ring is not closed";
  if (std::ranges::adjacent_find(ring) != ring.end()) return "a vertex repeats";
  const double area = signed_area(ring);
  return (is_shell ? area > 0 : area < 0) ? "" : "a ring has the wrong winding";
}

}  // namespace

std::string first_fault(const Polygons& polygons) {
  const auto named = [](std::size_t i, const std::string& fault) {
    return "polygon " + std::to_string(i) + ": " + fault;
  };
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const PolygonView polygon = test::slice(polygons, i);
    bool is_shell = true;
    for (const test::RingSpan ring : test::rings_in(polygon)) {
      const std::string fault = ring_fault(ring, std::exchange(is_shell, false));
      if (!fault.empty()) return named(i, fault);
    }
    if (const std::string fault = geos_fault(GeosShape(polygon)); !fault.empty()) {
      return named(i, fault);
    }
  }
  return "";
}

std::vector<double> areas(const Polygons& polygons) {
  std::vector<double> each(polygons.size());
  for (std::size_t i = 0; i < each.size(); ++i) each[i] = signed_area(test::slice(polygons, i));
  return each;
}

double total_area(const Polygons& polygons) {
  const std::vector<double> each = areas(polygons);
  return std::accumulate(each.begin(), each.end(), 0.0);
}

bool interiors_are_disjoint(const Polygons& polygons) {
  std::vector<GeosShape> earlier;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const GeosShape shape(test::slice(polygons, i));
    for (const GeosShape& other : earlier) {
      if (GEOSRelatePattern_r(geos_context(), shape.get(), other.get(), "F********") != 1)
        return false;
    }
    earlier.push_back(shape);
  }
  return true;
}

double area_at_or_above(const double (&corners)[4], double level) {
  const auto inside = [&](int corner) { return corners[corner % 4] >= level; };
  const auto reach = [&](int from, int to) {
    return (level - corners[from % 4]) / (corners[to % 4] - corners[from % 4]);
  };
  const auto triangles = [&](bool of_inside) {
    double area = 0;
    for (int c = 0; c < 4; ++c) {
      if (inside(c) == of_inside) area += reach(c, c + 1) * reach(c, c + 3) / 2;
    }
    return area;
  };
  const int count = inside(0) + inside(1) + inside(2) + inside(3);
  if (count == 2 && inside(0) != inside(2)) {
    int c = 0;
    while (!inside(c) || !inside(c + 1)) ++c;
    return (reach(c, c + 3) + reach(c + 1, c + 2)) / 2;
  }
  const bool joined = corners[0] + corners[1] + corners[2] + corners[3] >= 4 * level;
  return count > 2 || (count == 2 && joined) ? 1 - triangles(false) : triangles(true);
}

}  // namespace transect::oracle
