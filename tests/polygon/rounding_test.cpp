#include <cmath>

#include "polygon/delaunay.hpp"
#include "polygon/meetings.hpp"
#include "polygon/piece_checks.hpp"
#include "polygon/piece_list.hpp"
#include "polygon/snap_rounding.hpp"
#include "support/awkward_rings.hpp"
#include "transect/rules/crossing_estimate.hpp"
#include "transect/rules/in_circle.hpp"

// The exact predicates and the fallbacks, on input at the limit of float64.
namespace transect::test {
namespace {

/// Points a few ulps apart, so that rounding a crossing moves it across other edges.
PolygonBuilder ulp_polygons(Random& random, int count, double ulps) {
  return lattice_polygons(random, count, [ulps](double x, double y) {
    return Point<double>{1 + x * ulps * 0x1p-52, -1 - y * ulps * 0x1p-52};
  });
}

bool edges_cross(const Segment<double>& a, const Segment<double>& b) {
  return oracle::turn(a.start, a.end, b.start) * oracle::turn(a.start, a.end, b.end) < 0 &&
         oracle::turn(b.start, b.end, a.start) * oracle::turn(b.start, b.end, a.end) < 0;
}

std::size_t count_crossings(const polygon::PlaneGraph& graph) {
  std::size_t count = 0;
  for (int i = 0; i < std::ssize(graph.edges); ++i) {
    for (int j = 0; j < i; ++j) count += edges_cross(graph.segment(i), graph.segment(j));
  }
  return count;
}

TEST(Rounding, QuickCrossingIsTheExactRules) {
  Random random(20);
  for (int i = 0; i < scaled_count(6000); ++i) {
    const double scale = std::ldexp(1, random.integer(-130, 150));
    const double centre =
        random.one_in(2) ? 0 : std::ldexp(random.real(-1, 1), random.integer(0, 48));
    const double spread = random.one_in(2) ? 1 : std::ldexp(1, -random.integer(0, 54));
    const bool lattice = random.one_in(4);
    const auto point = [&] {
      const double x = lattice ? random.integer(-4, 4) : random.real(-4, 4);
      const double y = lattice ? random.integer(-4, 4) : 0.3 * x + spread * random.real(-4, 4);
      return Point<double>{scale * (centre + x), scale * (centre + y)};
    };
    const Segment<double> ab{point(), point()};
    const Segment<double> cd{point(), point()};
    if (!edges_cross(ab, cd)) continue;
    const rules::CrossingPoint quick = rules::crossing_of(ab, cd);
    const rules::CrossingPoint exact = rules::crossing_point(ab, cd);
    ASSERT_TRUE(quick.rounded == exact.rounded && quick.excess == exact.excess) << i;
  }
}

TEST(Rounding, SweepFindsEveryCrossingOfNearlyParallelEdges) {
  Random random(5);
  for (int i = 0; i < scaled_count(20); ++i) {
    Ring ring(12);
    for (Point<double>& p : ring) p.y = 0.3 * (p.x = random.real(-1, 1));
    polygon::PlaneGraph graph;
    polygon::GraphBuilder().build(polygon::rings_of(PolygonBuilder().add(ring), 0), graph);
    EXPECT_EQ(polygon::find_meetings(graph).crossings.size(), count_crossings(graph));
    polygon::node_edges(graph);
    EXPECT_EQ(count_crossings(graph), 0);
  }
}

// Splitting such a bundle again and again would multiply its crossings.
TEST(Rounding, BundleOfNearlyParallelEdgesGainsAtMostAVertexForEachCrossing) {
  Random random(19);
  Ring ring(40);
  for (Point<double>& p : ring) p.y = 0.3 * (p.x = random.real(-1, 1));
  polygon::PlaneGraph graph;
  polygon::GraphBuilder().build(polygon::rings_of(PolygonBuilder().add(ring), 0), graph);
  const std::size_t crossings = count_crossings(graph);
  polygon::node_edges(graph);
  EXPECT_LE(graph.points.size(), ring.size() + crossings);
}

TEST(Rounding, SnappingLeavesNoCrossingInOneStep) {
  Random random(6);
  for (const double ulps : {1, 2, 3, 6, 1000}) {
    const PolygonBuilder polygons = ulp_polygons(random, scaled_count(15), ulps);
    for (std::size_t i = 0; i < PolygonView(polygons).size(); ++i) {
      polygon::PlaneGraph graph;
      polygon::GraphBuilder().build(polygon::rings_of(polygons, i), graph);
      graph.merge_repeated_edges();
      polygon::reroute(graph, polygon::snap_round(graph, polygon::find_meetings(graph)));
      ASSERT_EQ(count_crossings(graph), 0) << ulps << " ulps, polygon " << i;
    }
  }
}

TEST(Rounding, PolygonsOfAFewUlpsGiveValidPieces) {
  Random random(7);
  for (const double ulps : {1, 5}) {
    expect_decompositions(ulp_polygons(random, scaled_count(40), ulps));
    expect_decompositions(ulp_polygons(random, scaled_count(20), ulps), Fill::non_zero);
  }
}

TEST(Rounding, CrossingsTooNearZeroStayInRange) {
  Random random(8);
  const PolygonBuilder polygons = lattice_polygons(
      random, scaled_count(60),
      [](double x, double y) { return Point<double>{(x - 2) * 0x1p-200, (y - 2) * 0x1p-200}; });
  const Pieces pieces = decompose_triangles(Context::cpu(), polygons);
  EXPECT_EQ(decompose_triangles(Context::cpu(), pieces).size(), pieces.size());
}

TEST(Rounding, InCircleIsExactOnRoundedCircles) {
  Random random(9);
  for (int i = 0; i < scaled_count(500); ++i) {
    const double scale = std::ldexp(1, random.integer(-130, 190));
    const double centre = random.one_in(2) ? 0 : random.real(0, 3);
    Ring p;
    for (const double start : {0, 2, 4, 0}) {
      const double angle = start + random.real(0, 2);
      p.push_back({scale * (centre + std::cos(angle)), scale * std::sin(angle)});
    }
    ASSERT_EQ(rules::in_circle(p[0], p[1], p[2], p[3]), oracle::in_circle(p[0], p[1], p[2], p[3]));
  }
}

TEST(Rounding, RebuildingGivesTheDelaunayTriangles) {
  Random random(10);
  const PolygonBuilder polygons = lattice_polygons(random, scaled_count(100));
  const Pieces pieces = polygon::read_interiors<polygon::Nothing>(
      Workers(1, InstructionSet::baseline), polygons,
      [](polygon::Nothing, polygon::Interior& interior, polygon::PieceList& list) {
        polygon::rebuild_delaunay(interior.points(), interior.mesh());
        list.add_triangles(interior);
      });
  for (std::size_t i = 0; i < PolygonView(polygons).size(); ++i) {
    const double area = oracle::region_area(slice(polygons, i), Fill::even_odd);
    ASSERT_TRUE(is_decomposition(Kind::delaunay, slice(polygons, i), Fill::even_odd, area,
                                 pieces_from(pieces, i)));
  }
}

}  // namespace
}  // namespace transect::test
