#include "transect/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "oracle/geos_shape.hpp"
#include "polygon/simplify_checks.hpp"
#include "polygon/slabs.hpp"
#include "polygon/tangle.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"
#include "transect/interrupt.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

/// Closed walks with short steps on a lattice. They share edges, touch, cross and turn back.
PolygonBuilder lattice_walks(Random& random) {
  PolygonBuilder polygons;
  for (int count = random.integer(1, 4); count > 0; --count) {
    Ring ring = blob(random, random.integer(4, 24), {random.real(0, 8), random.real(0, 8)},
                     random.real(2, 7));
    for (Point<double>& p : ring) p = {std::round(p.x), std::round(p.y)};
    polygons.add(ring);
  }
  return polygons;
}

Lines lines_of(const std::vector<Ring>& paths) {
  std::size_t total = 0;
  for (const Ring& path : paths) total += path.size();
  Lines lines{Buffer<Point<double>>(total), Buffer<std::int64_t>(paths.size() + 1),
              Buffer<double>(paths.size())};
  lines.offsets[0] = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    std::ranges::copy(paths[i], lines.coords.begin() + lines.offsets[i]);
    lines.offsets[i + 1] = lines.offsets[i] + std::ssize(paths[i]);
    lines.level[i] = static_cast<double>(i);
  }
  return lines;
}

TEST(Simplify, LeavesEnoughCoordinatesInARingWithoutArea) {
  PolygonBuilder polygons;
  polygons.add(Ring(4, {20, 1})).add(Ring{{0, 0}, {5, 5}, {0, 0}, {0, 0}}).add(Ring{{7, 7}});
  for (const bool plain : {false, true}) {
    const Polygons simpler = simplify(Context::cpu(), polygons, 0.5, {.plain = plain});
    EXPECT_TRUE(same_bytes(simpler.ring_offsets, std::vector<std::int64_t>{0, 4, 8, 12}));
    EXPECT_EQ(oracle::GeosShape(simpler).area(), 0);
    EXPECT_EQ(simplify(Context::cpu(), lines_of({{{1, 1}}}), 1, {.plain = plain}).coords.size(), 2);
  }
}

TEST(Simplify, TakesEachRasterOfAStackAlone) {
  const auto grid = hills<float>(3 * 40, 40, 1);
  Raster first = grid.raster();
  first.rows = 40;
  const std::vector levels{50.0, infinity};
  const Context context = Context::cpu();
  const StackBands together =
      simplify(context, isobands(context, RasterStack(first, 3), levels), 1);
  const Polygons alone = simplify(context, isobands(context, first, levels), 1);
  ASSERT_EQ(together.raster_offsets[1], alone.size());
  EXPECT_TRUE(same_bytes(std::span(together.coords).first(alone.coords.size()), alone.coords));
  const std::int64_t too_few[] = {0};
  EXPECT_TRUE(
      refuses([&] { return simplify(context, alone, 1, {.map = too_few}); }, "1 map numbers"));
}

TEST(Simplify, KeepsTheTopologyOfRandomWalks) {
  Random random(16);
  for (int i = 0; i < scaled_count(100); ++i) {
    const PolygonBuilder polygons = lattice_walks(random);
    const double tolerance = random.integer(0, 6) * random.integer(1, 3) / 2.0;
    const Polygons simpler = simplify(Context::cpu(), polygons, tolerance);
    ASSERT_TRUE(is_within_tolerance(polygons, simpler, tolerance)) << i;
    ASSERT_TRUE(has_same_topology(polygons, simpler)) << i;
    ASSERT_TRUE(is_within_tolerance(
        polygons, simplify(Context::cpu(), polygons, tolerance, {.plain = true}), tolerance))
        << i;
  }
}

TEST(Simplify, BulgeThatHoldsAHoleStaysUnlessPlain) {
  PolygonBuilder polygon;
  polygon.add(Ring{{0, 0}, {40, 0}, {40, 20}, {24, 20}, {20, 23}, {16, 20}, {0, 20}, {0, 0}})
      .add_ring(Ring{{19, 21}, {20, 22}, {21, 21}, {19, 21}});
  EXPECT_TRUE(oracle::GeosShape(simplify(Context::cpu(), polygon, 4)).valid());
  const Polygons plain = simplify(Context::cpu(), polygon, 4, {.plain = true});
  EXPECT_EQ(plain.coords.size(), 5 + 4);
  EXPECT_FALSE(oracle::GeosShape(plain).valid());
}

TEST(Simplify, CombsAndSpiralsStaySimple) {
  for (Ring ring : {comb(300), spiral(1200, 4), spiral(1200, 60)}) {
    ring.push_back(ring[0]);
    PolygonBuilder polygon;
    polygon.add(ring);
    for (const double tolerance : {0.9, 60.0}) {
      const Polygons simpler = simplify(Context::cpu(), polygon, tolerance);
      EXPECT_TRUE(is_within_tolerance(polygon, simpler, tolerance));
      EXPECT_TRUE(oracle::GeosShape(simpler).valid());
    }
  }
}

// The innermost arch keeps its top for the point below it, the next one for that top, and so on.
TEST(Simplify, LongChainOfObstaclesIsFollowedToItsEnd) {
  std::vector<Ring> arches{{{0, 1.5}}};
  for (double i = 1; i <= 60; ++i) arches.push_back({{-i, i}, {0, i + 1.5}, {i, i}});
  EXPECT_EQ(simplify(Context::cpu(), lines_of(arches), 2).coords.size(), 2 + 60 * 3);
  arches.erase(arches.begin());
  EXPECT_EQ(simplify(Context::cpu(), lines_of(arches), 2).coords.size(), 60 * 2);
}

TEST(Simplify, LinesKeepTheirEndsLevelsAndPins) {
  const Lines lines = lines_of(
      {{{0, 0}, {1, 0.1}, {2, 0}, {3, 0.1}}, {}, {{0, 5}, {1, 5}, {1, 6}, {0, 6}, {0, 5}}});
  std::vector<std::uint8_t> pinned(9);
  pinned[2] = 1;
  for (const bool plain : {false, true}) {
    const Lines simpler = simplify(Context::cpu(), lines, 9, {plain, pinned});
    EXPECT_TRUE(same_bytes(simpler.offsets, std::vector<std::int64_t>{0, 3, 3, 7}));
    EXPECT_TRUE(simpler.coords[1] == lines.coords[2] && simpler.coords[3] == simpler.coords[6]);
    EXPECT_TRUE(same_bytes(simpler.level, lines.level));
  }
  pinned.pop_back();
  EXPECT_TRUE(
      refuses([&] { return simplify(Context::cpu(), lines, 1, {.pinned = pinned}); }, "8 pins"));
  EXPECT_TRUE(refuses([&] { return simplify(Context::cpu(), lines, -1); }, "tolerance"));
  EXPECT_TRUE(refuses([&] { return simplify(Context::cpu(), lines_of({{{0, NAN}}}), 1); },
                      "vertex 0 of line 0"));
}

TEST(Simplify, ToleranceIsExact) {
  const auto kept = [](const Ring& line, double tolerance) {
    return simplify(Context::cpu(), lines_of({line}), tolerance).coords.size();
  };
  EXPECT_EQ(kept({{0, 0}, {1, 3}, {7, 21}}, 0), 2);
  EXPECT_EQ(kept({{0, 0}, {0.1, 0.3}, {7, 21}}, 0), 3);
  EXPECT_EQ(kept({{0, 0}, {-1, 7}, {6, 8}}, 5), 2);
  EXPECT_EQ(kept({{0, 0}, {-1, 7}, {6, 8}}, std::nextafter(5, 0)), 3);
}

TEST(Simplify, TileThatIsTracedAloneComesOutAsInTheWholeRegion) {
  const auto waves = [](double x, double y) {
    return std::sin(x / 3) * std::cos(y / 4) + 0.3 * std::sin(x + y);
  };
  TraceOptions grid{.bounds = {0, 0, 30, 30}, .cell = {0.5, 0.5}, .tile = 20};
  const Region traced = trace(Context::cpu(), waves, grid);
  const Region whole = simplify(Context::cpu(), traced, 1.5);
  EXPECT_TRUE(has_same_topology(traced, whole));
  EXPECT_LT(whole.coords.size(), traced.coords.size() / 3);
  for (std::size_t first = 0; first < whole.size();) {
    grid.only_tile = whole.tile[first];
    const Region alone = simplify(Context::cpu(), trace(Context::cpu(), waves, grid), 1.5);
    const auto start = whole.ring_offsets[whole.polygon_offsets[first]];
    ASSERT_TRUE(
        same_bytes(alone.coords, RingSpan(whole.coords).subspan(start, alone.coords.size())));
    first += alone.size();
  }
}

// The frame's box meets all others, so with it the batch is taken as a whole.
TEST(Simplify, ShapesThatKeepApartComeOutAsInOneGroup) {
  Random random(21);
  for (int i = 0; i < scaled_count(4); ++i) {
    PolygonBuilder polygons;
    for (int j = 0; j < 60; ++j) {
      Ring ring = blob(random, random.integer(4, 24), {random.real(0, 60), random.real(0, 60)}, 3);
      for (Point<double>& p : ring) p = {std::round(p.x), std::round(p.y)};
      polygons.add(j % 20 == 0 ? Ring{} : ring);
    }
    std::vector<std::uint8_t> pinned(PolygonView(polygons).coords.size());
    for (std::uint8_t& pin : pinned) pin = random.one_in(9) ? 1 : 0;
    const Polygons apart = simplify(Context::cpu(), polygons, 2, {.pinned = pinned});
    polygons.add(rectangle({-99, -99, 199, 199}));
    pinned.resize(pinned.size() + 4);
    const Polygons whole = simplify(Context::cpu(), polygons, 2, {.pinned = pinned});
    ASSERT_TRUE(same_bytes(apart.coords, RingSpan(whole.coords).first(whole.ring_offsets[60])))
        << i;
  }
}

TEST(Simplify, SlabsFindTheMeetingsOfOneSweep) {
  using namespace polygon;
  // The touches, and the edges that are met, which stand as touches of no vertex.
  const auto add = [](const Meetings& meetings, std::set<Meetings::Touch>& found) {
    for (const Meetings::Touch& touch : meetings.touches) found.insert({touch, {touch.edge, none}});
    for (const auto& [edge, other, point] : meetings.crossings)
      found.insert({{edge, none}, {other, none}});
  };
  Random random(22);
  for (int i = 0; i < scaled_count(100); ++i) {
    const PolygonBuilder polygons =
        i % 2 == 0 ? lattice_walks(random) : lattice_polygons(random, 1);
    PlaneGraph graph;
    GraphBuilder().build(rings_of(polygons, 0, PolygonView(polygons).size()), graph);
    graph.merge_repeated_edges();
    std::set<Meetings::Touch> expected;
    std::set<Meetings::Touch> found;
    add(find_meetings(graph), expected);
    for (Index first = 0; first < graph.size();) {
      const Index last = random.integer(first + 1, graph.size());
      add(find_meetings_in_slab(graph, std::exchange(first, last), last), found);
    }
    ASSERT_TRUE(found == expected) << i;
  }
}

TEST(Simplify, SearchOfATangleFindsTheEdgesThatASweepDoes) {
  using namespace polygon;
  const Workers workers(1, Context::cpu().instruction_set());
  Random random(23);
  for (int i = 0; i < scaled_count(100); ++i) {
    const PolygonBuilder polygons =
        i % 2 == 0 ? lattice_walks(random) : lattice_polygons(random, 1);
    PlaneGraph graph;
    GraphBuilder().build(rings_of(polygons, 0, PolygonView(polygons).size()), graph);
    graph.merge_repeated_edges();
    std::vector<std::uint8_t> expected(graph.edges.size());
    const Meetings meetings = find_meetings(graph);
    for (const auto& [edge, other, point] : meetings.crossings)
      expected[edge] = expected[other] = 1;
    for (const auto& [edge, vertex] : meetings.touches) {
      expected[edge] = 1;
      for (std::size_t j = 0; j < expected.size(); ++j) {
        if (graph.edges[j].low == vertex || graph.edges[j].high == vertex) expected[j] = 1;
      }
    }
    ASSERT_TRUE(std::ranges::equal(find_met_edges(workers, graph), expected)) << i;
  }
}

/// Its turns cut across one another, so its crossings grow with the square of its vertices.
Ring tangled_spiral(int vertices) {
  Ring line(vertices);
  for (int i = 0; i < vertices; ++i) line[i] = {(100 + i) * std::cos(i), (100 + i) * std::sin(i)};
  return line;
}

TEST(Simplify, TangleStaysWhileTheRestIsSimplified) {
  Ring line = tangled_spiral(20'000);
  const Point<double> end = line.back();
  for (int i = 2; i < 100; ++i) line.push_back({i * end.x, i * end.y});
  const Lines simpler = simplify(Context::cpu(), lines_of({line}), 5);
  EXPECT_LE(simpler.coords.size(), 20'002);
  EXPECT_TRUE(same_bytes(std::span(simpler.coords).first(19'999), std::span(line).first(19'999)));
  EXPECT_TRUE(same_bytes(simplify(Context::cpu(1), lines_of({line}), 5).coords, simpler.coords));
}

TEST(Simplify, OneLongLineCanBeInterrupted) {
  const Lines lines = lines_of({tangled_spiral(20'000)});
  const InterruptScope scope([] { return true; });
  const auto for_ever = [&] {
    for (;;) std::ignore = simplify(Context::cpu(1), lines, 5);
  };
  EXPECT_THROW(for_ever(), Interrupted);
}

TEST(Simplify, ThreadCountChangesNoByte) {
  Random random(17);
  PolygonBuilder polygons;
  for (int i = 0; i < 300; ++i)
    polygons.add(blob(random, 30, {random.real(0, 40), random.real(0, 40)}, 1));
  EXPECT_TRUE(same_bytes(simplify(Context::cpu(1), polygons, 0.3).coords,
                         simplify(Context::cpu(), polygons, 0.3).coords));
}

}  // namespace
}  // namespace transect::test
