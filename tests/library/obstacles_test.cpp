#include "oracle/overlaps.hpp"
#include "support/backend_test.hpp"
#include "support/polygon_scenes.hpp"
#include "support/query_runner.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Obstacles);

bool sees(const Runner& runner, const PolygonView& obstacles, Point<double> a, Point<double> b) {
  const Ring ends{a, b};
  const BitMatrix<> seen = visibility(runner, obstacles, ends, Ring(ends));
  EXPECT_EQ(seen(0, 1), seen(1, 0));
  return seen(0, 1);
}

/// Returns the number of pairs that see each other.
int check_matrix(const Runner& runner, const PolygonView& obstacles, const Ring& points) {
  const BitMatrix<> seen = visibility(runner, obstacles, points);
  // Between two sets, each pair is taken from both ends.
  EXPECT_TRUE(same_bytes(visibility(runner, obstacles, points, points).words, seen.words));
  int count = 0;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = a; b < points.size(); ++b) {
      EXPECT_EQ(seen(a, b), !oracle::enters_union(obstacles, {points[a], points[b]}))
          << "points " << a << " and " << b;
      count += seen(a, b) ? 1 : 0;
    }
  }
  return count;
}

Ring some_vertices(Random& random, const PolygonView& polygons, int count) {
  Ring vertices(count);
  for (Point<double>& p : vertices) p = polygons.coords[random.index(polygons.coords.size())];
  return vertices;
}

TEST_P(Obstacles, APathMayGrazeButNotPassBetweenNeighbours) {
  PolygonBuilder blocks;
  blocks.add(rectangle({0, 0, 2, 2})).add(rectangle({2, 0, 4, 2})).add(rectangle({4, 2, 6, 4}));
  EXPECT_TRUE(sees(runner(), blocks, {-1, 0}, {5, 0}));
  EXPECT_TRUE(sees(runner(), blocks, {-1, 1}, {1, 3}));
  EXPECT_FALSE(sees(runner(), blocks, {-1, 1}, {1, std::nextafter(3.0, 0.0)}));
  EXPECT_FALSE(sees(runner(), blocks, {0, 0}, {2, 2}));
  EXPECT_FALSE(sees(runner(), blocks, {2, -1}, {2, 3}));
  EXPECT_TRUE(sees(runner(), blocks, {2, -1}, {2, 0}));
  // The free side changes where two blocks have only a corner in common.
  EXPECT_TRUE(sees(runner(), blocks, {0, 2}, {6, 2}));
  EXPECT_TRUE(sees(runner(), blocks, {3, 3}, {5, 1}));
}

TEST_P(Obstacles, APointSeesItselfUnlessEveryFaceAtItIsFilled) {
  PolygonBuilder blocks;
  blocks.add(rectangle({0, 0, 2, 1})).add(rectangle({0, 1, 1, 2}));
  const Ring points{{1, 1}, {0.5, 1}, {0.5, 0.5}, {0, 1}, {9, 9}};
  const auto diagonal = [&] {
    const BitMatrix<> seen = visibility(runner(), blocks, points);
    return std::vector{seen(0, 0), seen(1, 1), seen(2, 2), seen(3, 3), seen(4, 4)};
  };
  EXPECT_EQ(diagonal(), (std::vector{true, false, false, true, true}));
  blocks.add(rectangle({1, 1, 2, 2}));
  EXPECT_EQ(diagonal(), (std::vector{false, false, false, true, true}));
}

TEST_P(Obstacles, CrossingAnEdgeThatBoundsNothingIsFree) {
  // The edges of a bow tie cross at (1/3, 1/3), which is no float64.
  const PolygonBuilder tie = PolygonBuilder().add(Ring{{0, 0}, {1, 1}, {1, 0}, {-1, 1}});
  EXPECT_TRUE(sees(runner(), tie, {0, 1}, {1, -1}));
  EXPECT_FALSE(sees(runner(), tie, {0, 1}, {1, std::nextafter(-1.0, 0.0)}));
  EXPECT_TRUE(sees(runner(), PolygonBuilder().add(Ring{{0, 0}, {3, 1}}), {1, -1}, {1.1, 2}));

  PolygonBuilder twice;
  twice.add(rectangle({0, 0, 2, 2})).add_ring(rectangle({0, 0, 2, 2}));
  EXPECT_TRUE(sees(runner(), twice, {-1, 0.3}, {3, 1}));
  EXPECT_FALSE(sees(runner(), PolygonView(twice).filled(Fill::non_zero), {-1, 0.3}, {3, 1}));

  PolygonBuilder touched;
  touched.add(rectangle({0, 0, 4, 4})).add_ring(Ring{{2, 0}, {3, 2}, {1, 2}});
  EXPECT_TRUE(sees(runner(), touched, {2, -1}, {2, 1}));
}

TEST_P(Obstacles, TangledRingsAgreeWithRationalArithmetic) {
  int seen = 0;
  for (int seed = 0; seed < scaled_count(10); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Lattice lattice = lattices[seed % std::size(lattices)];
    const int spread = seed % 3 * 9;
    const PolygonBuilder polygons = scattered_tangles(random, 1 + spread, spread, lattice);
    Ring points = some_vertices(random, polygons, 8);
    for (const Point<double>& p : lattice.points(random, 6, spread + 7)) points.push_back(p);
    seen +=
        check_matrix(runner(), PolygonView(polygons).filled(static_cast<Fill>(seed % 2)), points);
  }
  EXPECT_GT(seen, 200);
}

TEST_P(Obstacles, TilesThatShareBordersAgreeWithRationalArithmetic) {
  for (int seed = 0; seed < scaled_count(3); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Lattice at = lattices[seed % std::size(lattices)];
    PolygonBuilder tiles;
    for (int i = 0; i < 90; ++i) {
      const double x = random.integer(0, 13);
      const double y = random.integer(0, 13);
      Ring tile{at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)};
      if (random.one_in(2)) tile.erase(tile.begin() + random.integer(0, 3));
      random.one_in(3) ? tiles.add_ring(tile) : tiles.add(tile);
    }
    Ring points = some_vertices(random, tiles, 10);
    for (int i = 0; i < 14; ++i) points.push_back(i % 2 == 0 ? at(i, 7) : at(i, i));
    EXPECT_GT(check_matrix(runner(), tiles, points), 25);
  }
}

TEST_P(Obstacles, NoneHidesNothingAndBadPointsAreRefused) {
  const PolygonBuilder none;
  Ring points{{0, 0}, {1, 2}};
  EXPECT_EQ(visibility(runner(), none, points).words[1], 3U);
  EXPECT_EQ(visibility(runner(), sieve(1), {}).rows, 0U);
  const Ring good = points;
  points[1].x = 1e300;
  EXPECT_TRUE(refuses([&] { return visibility(runner(), none, points); }, "point 1 "));
  EXPECT_TRUE(refuses([&] { return visibility(runner(), none, good, points); }, "column point 1 "));
}

}  // namespace
}  // namespace transect::test
