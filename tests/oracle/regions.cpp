#include "oracle/regions.hpp"

#include <geos_c.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace transect::oracle {
namespace {

using Ring = std::span<const Point<double>>;

Ring ring_at(const Polygons& polygons, std::int64_t ring) {
  return {&polygons.coords[polygons.ring_offsets[ring]],
          polygons.coords.data() + polygons.ring_offsets[ring + 1]};
}

double signed_area(Ring ring) {
  long double twice = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    twice += static_cast<long double>(ring[i].x - ring[0].x) * (ring[i + 1].y - ring[0].y) -
             static_cast<long double>(ring[i].y - ring[0].y) * (ring[i + 1].x - ring[0].x);
  }
  return static_cast<double>(twice / 2);
}

class GeosPolygons {
 public:
  explicit GeosPolygons(const Polygons& polygons) : geos_(GEOS_init_r()) {
    for (std::size_t i = 0; i < polygons.size(); ++i) {
      std::vector<GEOSGeometry*> rings;
      for (auto r = polygons.polygon_offsets[i]; r < polygons.polygon_offsets[i + 1]; ++r) {
        const Ring ring = ring_at(polygons, r);
        rings.push_back(GEOSGeom_createLinearRing_r(
            geos_, GEOSCoordSeq_copyFromBuffer_r(geos_, &ring.front().x, ring.size(), 0, 0)));
      }
      all_.push_back(GEOSGeom_createPolygon_r(geos_, rings[0], rings.data() + 1, rings.size() - 1));
    }
  }
  GeosPolygons(const GeosPolygons&) = delete;
  GeosPolygons& operator=(const GeosPolygons&) = delete;
  ~GeosPolygons() {
    for (GEOSGeometry* polygon : all_) GEOSGeom_destroy_r(geos_, polygon);
    GEOS_finish_r(geos_);
  }

  [[nodiscard]] std::string fault(std::size_t i) const {
    if (GEOSisValid_r(geos_, all_[i]) == 1) return "";
    char* text = GEOSisValidReason_r(geos_, all_[i]);
    std::string reason = text;
    GEOSFree_r(geos_, text);
    return reason;
  }

  [[nodiscard]] bool overlap(std::size_t i, std::size_t j) const {
    return GEOSRelatePattern_r(geos_, all_[i], all_[j], "F********") != 1;
  }

 private:
  GEOSContextHandle_t geos_;
  std::vector<GEOSGeometry*> all_;
};

std::string ring_fault(Ring ring, bool is_shell) {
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
    for (auto r = polygons.polygon_offsets[i]; r < polygons.polygon_offsets[i + 1]; ++r) {
      const std::string fault = ring_fault(ring_at(polygons, r), r == polygons.polygon_offsets[i]);
      if (!fault.empty()) return named(i, fault);
    }
  }
  const GeosPolygons geos(polygons);
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    if (const std::string fault = geos.fault(i); !fault.empty()) return named(i, fault);
  }
  return "";
}

std::vector<double> areas(const Polygons& polygons) {
  std::vector<double> each(polygons.size());
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    for (auto r = polygons.polygon_offsets[i]; r < polygons.polygon_offsets[i + 1]; ++r) {
      each[i] += signed_area(ring_at(polygons, r));
    }
  }
  return each;
}

double total_area(const Polygons& polygons) {
  const std::vector<double> each = areas(polygons);
  return std::accumulate(each.begin(), each.end(), 0.0);
}

bool interiors_are_disjoint(const Polygons& polygons) {
  const GeosPolygons geos(polygons);
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (geos.overlap(i, j)) return false;
    }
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
