#include "oracle/overlaps.hpp"

#include <limits>

#include "support/backend_test.hpp"
#include "support/polygon_scenes.hpp"
#include "support/query_runner.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/interrupt.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Overlaps);

/// Each ring as a line.
LinesView rings_as_lines(const PolygonView& polygons) {
  return {polygons.coords, polygons.ring_offsets};
}

template <class Overlap>
std::vector<Match> pairs_where(std::size_t queries, const PolygonView& polygons,
                               const Overlap& overlap) {
  std::vector<Match> pairs;
  for (std::uint32_t query = 0; query < queries; ++query) {
    for (std::uint32_t i = 0; i < polygons.size(); ++i) {
      if (overlap(query, slice(polygons, i))) pairs.push_back({query, i});
    }
  }
  return pairs;
}

void check_overlaps(const Runner& runner, const PolygonView& polygons, const PolygonView& others) {
  const auto of_polygons = pairs_where(
      others.size(), polygons,
      [&](std::size_t i, const auto& one) { return oracle::overlap(one, slice(others, i)); });
  ASSERT_FALSE(of_polygons.empty());
  EXPECT_TRUE(same_bytes(join(runner, polygons, others).pairs, of_polygons));

  const std::vector<RingSpan> lines = rings_in(others);
  const auto of_lines = pairs_where(lines.size(), polygons, [&](std::size_t i, const auto& one) {
    return oracle::overlap(one, lines[i]);
  });
  EXPECT_TRUE(same_bytes(join(runner, polygons, rings_as_lines(others)).pairs, of_lines));
}

/// Tangles, specks that fit inside others, and large shapes of one chain and of many.
PolygonBuilder mixed_shapes(Random& random, Lattice lattice) {
  PolygonBuilder shapes = scattered_tangles(random, 15, 23, lattice);
  for (int i = 0; i < 20; ++i) shapes.add(lattice_walk(random, random.integer(1, 4), 30, lattice));
  for (const int rings : {1, 1, 2}) {
    shapes.add(lattice.points(random, 7, 30));
    if (rings == 2) shapes.add_ring(lattice.points(random, 5, 30)).add_ring({});
  }
  shapes.add({}).add(lattice_walk(random, 90, 30, lattice));
  return shapes;
}

TEST_P(Overlaps, TangledShapesAgreeWithRationalArithmetic) {
  for (int seed = 0; seed < scaled_count(5); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Lattice lattice = lattices[seed % std::size(lattices)];
    const PolygonBuilder polygons = mixed_shapes(random, lattice);
    const PolygonBuilder others = mixed_shapes(random, lattice);
    check_overlaps(runner(), PolygonView(polygons).filled(static_cast<Fill>(seed % 2)),
                   PolygonView(others).filled(static_cast<Fill>(seed / 2 % 2)));
  }
}

TEST_P(Overlaps, EachSideHasItsOwnFillRule) {
  const PolygonBuilder speck = PolygonBuilder().add(bench::regular_ring(3, {0, 0}, 0.1));
  for (const int edges : {5, 100}) {
    Ring twice = bench::regular_ring(edges, {0, 0}, 1);
    const Ring again = twice;
    twice.insert(twice.end(), again.begin(), again.end());
    const PolygonBuilder wound = PolygonBuilder().add(twice);
    for (const Fill fill : {Fill::even_odd, Fill::non_zero}) {
      const PolygonView own = PolygonView(wound).filled(fill);
      const PolygonView other =
          PolygonView(speck).filled(fill == Fill::even_odd ? Fill::non_zero : Fill::even_odd);
      const std::size_t expected = fill == Fill::non_zero ? 1 : 0;
      EXPECT_EQ(join(runner(), own, other).pairs.size(), expected) << edges;
      EXPECT_EQ(join(runner(), other, own).pairs.size(), expected) << edges;
    }
  }
}

TEST_P(Overlaps, ShapesInTheHolesOfASieveMissIt) {
  constexpr int side = 60;
  PolygonBuilder specks;
  std::vector<Match> held;
  for (std::uint32_t i = 0; i < 4 * side * side; ++i) {
    const std::uint32_t column = i % (2 * side);
    const std::uint32_t row = i / (2 * side);
    specks.add(bench::regular_ring(3, {column + 0.5, row + 0.5}, 0.3));
    if (column % 2 == 0 || row % 2 == 0) held.push_back({i, 0});
  }
  const PolygonBuilder holed = sieve(side);
  EXPECT_TRUE(same_bytes(join(runner(), holed, specks).pairs, held));
  for (Match& pair : held) pair = {0, pair.query};
  EXPECT_TRUE(same_bytes(join(runner(), specks, holed).pairs, held));
}

TEST_P(Overlaps, SpecksAmongNestedAnnuliAgreeWithRationalArithmetic) {
  Random random(1);
  PolygonBuilder specks;
  for (int i = 0; i < 20; ++i) {
    specks.add(blob(random, 5, {random.real(-50, 50), random.real(-50, 50)}, random.real(0.1, 2)));
  }
  const PolygonBuilder annuli = bench::concentric_rings(60, 20, true);
  check_overlaps(runner(), annuli, specks);
  check_overlaps(runner(), specks, annuli);
}

TEST_P(Overlaps, LongThinQueriesFindWhatTheyOnlyTouch) {
  PolygonBuilder squares;
  for (int i = 0; i < 900; ++i) {
    const std::div_t place = std::div(i, 30);
    const Point<double> low = Lattice{0.1, 0}(2 * place.rem, 2 * place.quot);
    const Point<double> high = Lattice{0.1, 0}(2 * place.rem + 1, 2 * place.quot + 1);
    squares.add(rectangle({low.x, low.y, high.x, high.y}));
  }
  Random random(1);
  PolygonBuilder slivers;
  for (int i = 0; i < 12; ++i) {
    const double x = random.integer(0, 20);
    const int slope = random.integer(1, 2);
    const Lattice at{0.1, 0};
    slivers.add(Ring{at(x, 0), at(x + 40, 40 * slope), at(x + 40 + i % 2, 40 * slope)});
  }
  check_overlaps(runner(), squares, slivers);
}

TEST_P(Overlaps, PagesAreTheLongestRunsOfWholeQueriesWithinTheLimit) {
  Random random(1);
  const PolygonBuilder polygons = scattered_tangles(random, 150, 20);
  const PolygonBuilder others = scattered_tangles(random, 120, 40);
  const Matches<> whole = join(runner(), polygons, others);
  const auto before = [&](std::size_t query) -> std::size_t {
    return std::ranges::lower_bound(whole.pairs, query, {}, &Match::query) - whole.pairs.begin();
  };
  for (const std::size_t limit : {0, 300}) {
    for (Page page{.limit = limit}; page.first < 120;) {
      const Matches<> part = join(runner(), polygons, others, page);
      const std::size_t first = before(page.first);
      std::size_t next = page.first + 1;
      while (next < 120 && before(next + 1) - first <= limit) ++next;
      ASSERT_EQ(part.next, next) << "limit " << limit << ", first " << page.first;
      ASSERT_TRUE(
          same_bytes(part.pairs, std::span(whole.pairs).subspan(first, before(next) - first)));
      page.first = next + (limit == 0 ? 20 : 0);
    }
  }
}

TEST_P(Overlaps, EmptyBatchesMeetNothing) {
  const PolygonBuilder none;
  const PolygonBuilder one = sieve(1);
  EXPECT_TRUE(join(runner(), none, one).pairs.empty());
  EXPECT_EQ(join(runner(), none, one).next, 1U);
  EXPECT_TRUE(join(runner(), one, none).pairs.empty());
  EXPECT_TRUE(join(runner(), one, LinesView({}, {})).pairs.empty());
  const std::vector<std::int64_t> no_rings{0, 0, 0};
  const PolygonView ringless({}, {}, no_rings);
  EXPECT_EQ(join(runner(), one, ringless).next, 2U);
  EXPECT_TRUE(join(runner(), ringless, one).pairs.empty());
}

TEST_P(Overlaps, BadShapesAreRefusedByNumber) {
  const PolygonBuilder index = sieve(1);
  Ring coords(9000, {1, 1});
  std::vector<std::int64_t> rings;
  std::vector<std::int64_t> polygons;
  for (std::int64_t i = 0; i <= 3000; ++i) {
    rings.push_back(3 * i);
    polygons.push_back(i);
  }
  const auto as_polygons = [&] {
    return join(runner(), index, PolygonView(coords, rings, polygons));
  };
  const auto as_lines = [&] { return join(runner(), index, LinesView(coords, rings)); };
  EXPECT_TRUE(refuses([&] { return join(runner(), index, index, {.first = 2}); }, "query 2 of 1"));
  coords[7501].y = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(refuses(as_polygons, "vertex 1 of polygon 2500 "));
  EXPECT_TRUE(refuses(as_lines, "vertex 1 of line 2500 "));
  rings[2401] = 9001;
  EXPECT_TRUE(refuses(as_polygons, "ring 2400 has offsets"));
  EXPECT_TRUE(refuses(as_lines, "line 2400 has offsets"));
  polygons[2301] = -1;
  EXPECT_TRUE(refuses(as_polygons, "polygon 2300 has offsets"));
}

TEST(PolygonIndex, AnInterruptStopsEachCallAndLeavesTheIndexUsable) {
  const Context context = Context::cpu();
  const PolygonBuilder rings = bench::concentric_rings(200, 40, false);
  const PolygonIndex index(context, rings);
  const Ring points = bench::regular_ring(50, {0, 0}, 150);
  std::vector<std::int32_t> found(points.size());
  const auto stops = [](const auto& call) {
    const InterruptScope scope([] { return true; });
    EXPECT_THROW(while (true) call(), Interrupted);
  };
  stops([&] { index.locate(points, found); });
  stops([&] { return index.join(slice(rings, 0, 9)); });
  stops([&] { return index.visibility(points); });
  stops([&] { return PolygonIndex(context, sieve(30)); });
  EXPECT_EQ(index.join(slice(rings, 0, 9)).pairs.size(), 9U * 200);
}

}  // namespace
}  // namespace transect::test
