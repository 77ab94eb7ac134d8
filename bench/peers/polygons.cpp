#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "oracle/geos_shape.hpp"
#include "peers/peers.hpp"
#include "peers/python_child.hpp"
#include "support/awkward_rings.hpp"
#include "support/polygon_layer.hpp"
#include "transect/transect.hpp"

namespace transect::bench {
namespace {

using oracle::GeosShape;
using PolygonWork = Work<PolygonBuilder>;

constexpr double tolerance = 0.05;

PolygonBuilder valid_country_parts(bool small_only) {
  const test::PolygonLayer layer("data/maps/countries.fgb");
  return oracle::valid_polygons(layer.polygons, small_only ? 100 : 0);
}

/// The works of one polygon at a time have no use for more threads.
template <class Operation>
void add_own_rows(const PolygonWork& work, Operation operation, bool threaded = true) {
  for (const int threads : {1, 0}) {
    if (threads == 0 && !threaded) return;
    work.add({threads == 1 ? one_thread : all_threads}, [=](const PolygonView& input) {
      const Context context = Context::cpu(threads);
      return timed([=] { return operation(context, input); });
    });
  }
}

void require_area(double area, const PolygonView& input, double slack) {
  const Buffer<double> ours = areas(Context::cpu(), input);
  const double total = std::accumulate(ours.begin(), ours.end(), 0.0);
  require(std::abs(area - total) <= slack * total, "the areas differ");
}

/// Converting the polygons to GEOS's form is not timed.
template <class Operation>
void add_geos_row(const PolygonWork& work, double target, double area_slack, Operation operation) {
  work.add(peer("GEOS", target), [=](const PolygonView& input) {
    std::vector<GeosShape> shapes;
    shapes.reserve(input.size());
    for (std::size_t i = 0; i < input.size(); ++i) shapes.emplace_back(test::slice(input, i));
    const auto run = [shapes, operation] {
      std::vector<GeosShape> results;
      results.reserve(shapes.size());
      for (const GeosShape& shape : shapes) results.push_back(operation(shape));
      return results;
    };
    double area = 0;
    for (const GeosShape& result : run()) area += result.area();
    require_area(area, input, area_slack);
    return timed(run);
  });
}

void add_earcut_row(const PolygonWork& work) {
  if (std::getenv("TRANSECT_PYTHON") == nullptr) {
    return note_skipped("earcut", "TRANSECT_PYTHON names no interpreter that has it");
  }
  work.add(peer("earcut", 1), [](const PolygonView& input) -> Run {
    const auto child = std::make_shared<PythonChild>(
        TRANSECT_EARCUT_PEER,
        std::to_string(input.size()) + ' ' + std::to_string(input.ring_offsets.size() - 1),
        std::vector{std::as_bytes(input.polygon_offsets), std::as_bytes(input.ring_offsets),
                    std::as_bytes(input.coords)});
    require_area(child->next_number(), input, 1e-6);
    return [child] { return child->next_number(); };
  });
}

Triangles any_triangles(const Context& context, const PolygonView& input) {
  return triangulate(context, input);
}

Triangles delaunay_triangles(const Context& context, const PolygonView& input) {
  return triangulate(context, input, {.delaunay = true});
}

/// The parts of neighbouring countries share borders, which GEOS does not keep.
std::vector<Polygons> simplify_each(const Context& context, const PolygonView& input) {
  std::vector<Polygons> results;
  results.reserve(input.size());
  for (std::size_t i = 0; i < input.size(); ++i) {
    results.push_back(simplify(context, test::slice(input, i), tolerance));
  }
  return results;
}

void add_country_rows() {
  const auto countries = [](const char* name) {
    return PolygonWork(name, 4104, [] { return valid_country_parts(false); });
  };
  const PolygonWork triangles = countries("triangles-countries");
  add_own_rows(triangles, any_triangles);
  add_earcut_row(triangles);

  const PolygonWork delaunay = countries("delaunay-countries");
  add_own_rows(delaunay, delaunay_triangles);
  add_geos_row(delaunay, 8, 1e-9, [](const GeosShape& shape) {
    return shape.apply(GEOSConstrainedDelaunayTriangulation_r);
  });

  const PolygonWork convex("convex-small-parts", 3718, [] { return valid_country_parts(true); });
  add_own_rows(convex, [](const Context& context, const PolygonView& input) {
    return decompose_convex(context, input);
  });
  convex.add(peer("own-delaunay", 1.0 / 3), [](const PolygonView& input) {
    return timed([input, context = Context::cpu(1)] { return delaunay_triangles(context, input); });
  });

  const PolygonWork plain = countries("simplify-plain");
  add_own_rows(plain, [](const Context& context, const PolygonView& input) {
    return simplify(context, input, tolerance, {.plain = true});
  });
  add_geos_row(plain, 2, 0.01,
               [](const GeosShape& shape) { return shape.apply(GEOSSimplify_r, tolerance); });

  const PolygonWork topology = countries("simplify-topology");
  add_own_rows(topology, simplify_each, false);
  topology.add({"cpu-one-batch"}, [](const PolygonView& input) {
    return timed(
        [input, context = Context::cpu(1)] { return simplify(context, input, tolerance); });
  });
  add_geos_row(topology, 4, 0.01, [](const GeosShape& shape) {
    return shape.apply(GEOSTopologyPreserveSimplify_r, tolerance);
  });
}

void add_growth_rows() {
  for (const int millions : {1, 10}) {
    const int vertices = millions * 1'000'000;
    const PolygonWork spiral(
        "triangles-spiral-" + std::to_string(millions) + 'M', vertices,
        [vertices] { return PolygonBuilder().add(test::spiral(vertices, 1000)); });
    add_own_rows(spiral, any_triangles, false);
  }
  constexpr int side = 317;
  add_own_rows(
      PolygonWork("triangles-100k-holes", 4 * side * side, [] { return test::sieve(side); }),
      any_triangles, false);
}

}  // namespace

void add_polygon_rows() {
  if (test::has_shared_data()) {
    add_country_rows();
  } else {
    note_skipped("the countries", "no data in " + test::shared_path("").string());
  }
  add_growth_rows();
}

}  // namespace transect::bench
