#include <cmath>

#include "polygon/piece_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

std::size_t count_pieces(Kind kind, const Ring& ring, Fill fill = Fill::even_odd) {
  return decompose_as(kind, Context::cpu(), PolygonBuilder().add(ring), fill).size();
}

TEST(Decompose, CoversRandomRingsOnALattice) {
  Random random(1);
  expect_decompositions(lattice_polygons(random, scaled_count(150)));
  expect_decompositions(lattice_polygons(random, scaled_count(60)), Fill::non_zero);
}

// Rounding turns the lattice's overlaps and triple points into bundles of near misses.
TEST(Decompose, CoversRandomRingsOnATurnedLattice) {
  Random random(2);
  for (const double scale : {1.0, 0x1p190, 0x1p-130}) {
    const auto place = [scale](double x, double y) {
      return Point<double>{scale * (0.8 * (x - 1) + 0.6 * (y - 2)),
                           scale * (0.6 * (x - 1) - 0.8 * (y - 2))};
    };
    expect_decompositions(lattice_polygons(random, scaled_count(30), place),
                          scale == 1 ? Fill::even_odd : Fill::non_zero);
  }
}

TEST(Decompose, CoversCombsSpiralsStripsAndSieves) {
  PolygonBuilder polygons = sieve(8);
  polygons.add(comb(60)).add(spiral(400, 4)).add(spiral(400, 23)).add(strip(150));
  expect_decompositions(polygons);
}

TEST(Decompose, RegionWithoutAreaGivesNoPieces) {
  for (const Kind kind : all_kinds) {
    for (const Ring& ring : {Ring{}, Ring{{1, 1}}, Ring{{0, 0}, {1, 1}, {3, 3}}}) {
      EXPECT_EQ(count_pieces(kind, ring), 0);
    }
    EXPECT_EQ(decompose_as(kind, Context::cpu(), Polygons{}).size(), 0);
  }
}

TEST(Decompose, FillRuleDecidesTheMiddleOfAPentagram) {
  const Ring star{{0, 10}, {6, -8}, {-9.5, 3}, {9.5, 3}, {-6, -8}};
  EXPECT_EQ(count_pieces(Kind::simple, star), 5);
  EXPECT_EQ(count_pieces(Kind::simple, star, Fill::non_zero), 1);
}

TEST(Decompose, MonotoneOrConvexPolygonStaysWhole) {
  const Ring tee{{1, 0}, {2, 0}, {2, 2}, {3, 2}, {3, 3}, {0, 3}, {0, 2}, {1, 2}};
  EXPECT_EQ(count_pieces(Kind::monotone, tee), 1);
  const Ring notched{{5, 0}, {9, 0}, {9, 3}, {7, 1}, {5, 3}};
  EXPECT_EQ(decompose_monotone(Context::cpu(), PolygonBuilder().add(tee).add_ring(notched)).size(),
            3);
  EXPECT_EQ(count_pieces(Kind::convex, tee), 2);
  EXPECT_EQ(count_pieces(Kind::convex_5, strip(9)), 1);
  EXPECT_EQ(count_pieces(Kind::convex, regular_polygon({{3, 2}, 200})), 1);
}

TEST(Decompose, VertexLimitGivesTheFewestPiecesOfAConvexPolygon) {
  for (int edges = 3; edges < 40; ++edges) {
    EXPECT_EQ(count_pieces(Kind::convex_5, regular_polygon({{1, 1}, edges})), edges / 3);
  }
}

TEST(Decompose, IndexBufferHoldsTheSameTriangles) {
  Random random(3);
  const PolygonBuilder polygons = lattice_polygons(random, 40);
  const Pieces pieces = decompose_triangles(Context::cpu(), polygons, {.delaunay = true});
  const Triangles mesh = triangulate(Context::cpu(), polygons, {.delaunay = true});
  ASSERT_EQ(mesh.corners.size(), pieces.size());
  for (std::int64_t t = 0; t < std::ssize(mesh.corners); ++t) {
    EXPECT_TRUE(mesh.offsets[pieces.source[t]] <= t && t < mesh.offsets[pieces.source[t] + 1]);
    for (int i = 0; i < 3; ++i)
      EXPECT_TRUE(mesh.vertices[mesh.corners[t][i]] == pieces.coords[4 * t + i]);
  }
}

TEST(Decompose, IndexBufferOfALongRingLeavesItsNeighboursTheirOwn) {
  const Ring square = rectangle({0, 0, 1, 1});
  const Ring teeth = comb(5500);
  const Triangles mesh = triangulate(Context::cpu(1), PolygonBuilder().add(teeth).add(square));
  ASSERT_TRUE(same_bytes(mesh.offsets, std::vector<std::int64_t>{0, 22000, 22002}));
  EXPECT_EQ(mesh.vertices.size(), teeth.size() + 4);
  EXPECT_LT(std::ranges::max(mesh.corners[21999]), teeth.size());
  EXPECT_GE(std::ranges::min(mesh.corners[22000]), teeth.size());
}

TEST(Decompose, ThreadCountChangesNoByte) {
  Random random(4);
  PolygonBuilder polygons = lattice_polygons(random, 30);
  for (int i = 0; i < 60; ++i) polygons.add(blob(random, 150, {0, 0}, 1));
  for (const Kind kind : {Kind::simple, Kind::monotone, Kind::convex_5}) {
    const Pieces one = decompose_as(kind, Context::cpu(1), polygons);
    const Pieces all = decompose_as(kind, Context::cpu(), polygons);
    EXPECT_TRUE(
        same_bytes(one.coords, all.coords) && same_bytes(one.ring_offsets, all.ring_offsets) &&
        same_bytes(one.polygon_offsets, all.polygon_offsets) && same_bytes(one.source, all.source));
  }
}

TEST(Decompose, RefusalsNameTheItem) {
  const Context context = Context::cpu();
  const Ring ring{{0, 0}, {1, 0}, {0, 1}};
  for (const double bad : {std::nan(""), 1e-300, 1e300}) {
    PolygonBuilder polygons;
    polygons.add(ring).add(Ring{{0, 0}, {1, 0}, {bad, 1}});
    EXPECT_TRUE(refuses([&] { return triangulate(context, polygons); }, "vertex 2 of polygon 1"));
  }
  const std::vector<std::int64_t> one{0, 1};
  const std::vector<std::int64_t> four{0, 4};
  EXPECT_TRUE(refuses([&] { return triangulate(context, {ring, four, one}); }, "ring 0"));
  EXPECT_TRUE(refuses([&] { return triangulate(context, {ring, one, four}); }, "polygon 0"));
  EXPECT_TRUE(
      refuses([&] { return decompose_convex(context, {ring, one, one}, {.max_vertices = 2}); },
              "at least 3"));
}

}  // namespace
}  // namespace transect::test
