#include <cmath>
#include <limits>

#include "backend/context_state.hpp"
#include "polygon/combiner.hpp"
#include "transect/measure.hpp"

// Lengths and centres of mass.
namespace transect {

using polygon::Lanes;
using polygon::lanes_of;
using polygon::Path;
using polygon::Rings;

namespace {

/// A mass, and its moment about the first vertex of a shape, which keeps a far origin's digits.
struct Mass {
  double total = 0;
  Lanes moment{};

  void add(double mass, Lanes centre) {
    total += mass;
    moment += mass * centre;
  }
  [[nodiscard]] Point<double> centre_in(const Rings& shape) const {
    const Lanes centre = lanes_of(shape.vertices()[0]) + moment / total;
    return {centre[0], centre[1]};
  }
};

/// Calls `visit(start, end)` for each edge.
template <class Visit>
void for_each_edge(const Rings& paths, bool closed, const Visit& visit) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Path path = paths[i];
    for (std::size_t j = 1; j < path.size(); ++j) visit(lanes_of(path[j - 1]), lanes_of(path[j]));
    if (closed && !path.empty()) visit(lanes_of(path.back()), lanes_of(path[0]));
  }
}

double length_of(Lanes step) { return std::sqrt(step[0] * step[0] + step[1] * step[1]); }

double length_of(const Rings& paths, bool closed) {
  double sum = 0;
  for_each_edge(paths, closed, [&](Lanes start, Lanes end) { sum += length_of(end - start); });
  return sum;
}

Point<double> centroid_of_edges(const Rings& paths, bool closed) {
  constexpr double missing = std::numeric_limits<double>::quiet_NaN();
  if (paths.vertices().empty()) return {missing, missing};
  const Lanes origin = lanes_of(paths.vertices()[0]);
  Mass mass;
  for_each_edge(paths, closed, [&](Lanes start, Lanes end) {
    mass.add(length_of(end - start), ((start - origin) + (end - origin)) / 2);
  });
  if (mass.total == 0) {
    for (const Point<double>& p : paths.vertices()) mass.add(1, lanes_of(p) - origin);
  }
  return mass.centre_in(paths);
}

struct CentroidFinder {
  explicit CentroidFinder(const Workers& workers) : combiner(workers) {}

  Point<double> centroid_of(const Rings& given, Fill fill) {
    valid.clear();
    combiner.add(given).write(polygon::inside_of(fill), valid);
    const Rings rings = valid.list.rings();
    Mass mass;
    for_each_edge(rings, false, [&](Lanes start, Lanes end) {
      const Lanes p = start - lanes_of(valid.list.coords[0]);
      const Lanes q = end - lanes_of(valid.list.coords[0]);
      mass.add(p[0] * q[1] - p[1] * q[0], (p + q) / 3);
    });
    return mass.total > 0 ? mass.centre_in(rings) : centroid_of_edges(given, true);
  }

  polygon::Combiner combiner;
  polygon::PieceList valid;
};

}  // namespace

Buffer<double> lengths(const Context& context, const PolygonView& polygons) {
  return polygon::read_each(detail::workers_of(context), polygons,
                            [](const Rings& rings, std::size_t) { return length_of(rings, true); });
}

Buffer<double> lengths(const Context& context, const LinesView& lines) {
  return polygon::read_each(detail::workers_of(context), polygon::LinesAsRings(lines).view(),
                            [](const Rings& line, std::size_t) { return length_of(line, false); });
}

Buffer<Point<double>> centroids(const Context& context, const PolygonView& polygons) {
  return polygon::for_each_value<CentroidFinder>(detail::workers_of(context), polygons,
                                                 [&](CentroidFinder& finder, const Rings& rings) {
                                                   return finder.centroid_of(rings, polygons.fill);
                                                 });
}

Buffer<Point<double>> centroids(const Context& context, const LinesView& lines) {
  return polygon::read_each(
      detail::workers_of(context), polygon::LinesAsRings(lines).view(),
      [](const Rings& line, std::size_t) { return centroid_of_edges(line, false); });
}

}  // namespace transect
