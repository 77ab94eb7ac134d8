#include <CGAL/Arr_segment_traits_2.h>
#include <CGAL/Arr_walk_along_line_point_location.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Triangular_expansion_visibility_2.h>

#include <cmath>
#include <memory>

#include "peers/query_peers.hpp"

namespace transect::bench {
namespace {

using ExactKernel = CGAL::Exact_predicates_exact_constructions_kernel;
using Arrangement = CGAL::Arrangement_2<CGAL::Arr_segment_traits_2<ExactKernel>>;

struct Level {
  Arrangement walls;
  std::vector<std::pair<ExactKernel::Point_2, Arrangement::Face_const_handle>> eyes;
};

/// Points on walls are left out, since they see nothing here.
std::shared_ptr<const Level> level_of(const ViewInput& input) {
  const auto [x0, y0, x1, y1] = input.bounds;
  std::vector<Segment<double>> all = input.walls;
  all.insert(
      all.end(),
      {{{x0, y0}, {x1, y0}}, {{x1, y0}, {x1, y1}}, {{x1, y1}, {x0, y1}}, {{x0, y1}, {x0, y0}}});
  std::vector<ExactKernel::Segment_2> segments;
  for (const auto& [a, b] : all) {
    if (a != b)
      segments.emplace_back(ExactKernel::Point_2(a.x, a.y), ExactKernel::Point_2(b.x, b.y));
  }
  const auto level = std::make_shared<Level>();
  CGAL::insert(level->walls, segments.begin(), segments.end());
  const CGAL::Arr_walk_along_line_point_location<Arrangement> locator(level->walls);
  for (const auto [x, y] : input.points) {
    Arrangement::Face_const_handle face;
    if (CGAL::assign(face, locator.locate({x, y})))
      level->eyes.emplace_back(ExactKernel::Point_2(x, y), face);
  }
  return level;
}

PolygonBuilder regions_in(const Level& level) {
  const CGAL::Triangular_expansion_visibility_2<Arrangement> visibility(level.walls);
  PolygonBuilder regions;
  Arrangement region;
  std::vector<Point<double>> ring;
  for (const auto& [eye, face] : level.eyes) {
    const auto first = visibility.compute_visibility(eye, face, region)->outer_ccb();
    ring.clear();
    auto edge = first;
    do {
      const ExactKernel::Point_2& p = edge->source()->point();
      ring.push_back({CGAL::to_double(p.x()), CGAL::to_double(p.y())});
    } while (++edge != first);
    regions.add(ring);
  }
  return regions;
}

}  // namespace

Run prepare_cgal_visibility(const ViewInput& input, const Pieces& ours) {
  const std::shared_ptr<const Level> level = level_of(input);
  const Context context = Context::cpu();
  require(std::ranges::equal(signed_areas(context, regions_in(*level)), signed_areas(context, ours),
                             [](double a, double b) { return std::abs(a - b) <= 1e-9 * a; }),
          "the areas differ");
  return timed([level] { return regions_in(*level); });
}

}  // namespace transect::bench
