#include "transect/booleans.hpp"

#include <cmath>
#include <numeric>

#include "oracle/geos_shape.hpp"
#include "polygon/boolean_checks.hpp"
#include "polygon/piece_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/measure.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

/// Lattices that are exact, rounded, far from the origin, and a few ulps apart.
PolygonBuilder awkward_polygons(Random& random, int kind, int count) {
  return lattice_polygons(random, count, [&](double x, double y) -> Point<double> {
    if (kind % 5 == 0) return {x, y};
    if (kind % 5 == 1) return {0.1 * x + 0.03 * y, 0.7 * y};
    if (kind % 5 == 2) return {4e6 + 0.1 * x, -5e7 + 0.1 * y};
    if (kind % 5 == 3) return {x + 1 + random.integer(-2, 2) * 0x1p-50, y + 0.3 * x};
    return {1 + x * 0x1p-52, 1 + y * 0x1p-52};
  });
}

/// Quadrilaterals that share their slanted borders, and cover about [0, side]^2 from a corner on.
PolygonBuilder coverage(int side, Point<double> corner = {0, 0}) {
  const auto at = [&](int x, int y) {
    return Point<double>{corner.x + x + 0.3 * std::sin(x * 7.0 + y * 3),
                         corner.y + y + 0.3 * std::sin(x * 5.0 - y)};
  };
  PolygonBuilder cells;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      cells.add(Ring{at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1), at(x, y)});
    }
  }
  return cells;
}

PolygonBuilder discs(Random& random, int count, double radius) {
  PolygonBuilder all;
  for (int i = 0; i < count; ++i) {
    Ring ring = regular_polygon({{radius, radius}, 12, 0, {random.real(0, 1), random.real(0, 1)}});
    ring.push_back(ring[0]);
    all.add(ring);
  }
  return all;
}

void append_all(PolygonBuilder& to, const PolygonView& from) {
  for (std::size_t i = 0; i < from.size(); ++i) append(to, slice(from, i));
}

TEST(Booleans, AnyRingsGiveTheSampledPointsAndAreasThatAddUp) {
  Random random(21);
  for (int i = 0; i < scaled_count(150); ++i) {
    const PolygonBuilder first = awkward_polygons(random, i, 1);
    const PolygonBuilder second = awkward_polygons(random, i, 1);
    const PolygonView a = PolygonView(first).filled(i % 2 == 0 ? Fill::even_odd : Fill::non_zero);
    const PolygonView b = PolygonView(second).filled(i % 3 == 0 ? Fill::even_odd : Fill::non_zero);
    std::vector<double> area;
    for (const Boolean& boolean : booleans) {
      const Pieces pieces = boolean.run(Context::cpu(), a, b);
      ASSERT_TRUE(is_boolean(boolean, a, b, pieces)) << i << " " << area.size();
      area.push_back(oracle::signed_area(pieces));
    }
    const double rounding = i % 5 == 2 ? 1e-6 : 1e-12;
    ASSERT_NEAR(area[0] + area[2], oracle::region_area(a, a.fill), rounding) << i;
    ASSERT_NEAR(area[1] - area[2], oracle::region_area(b, b.fill), rounding) << i;
    ASSERT_NEAR(area[1] - area[0], area[3], rounding) << i;
  }
}

TEST(Booleans, OfAPolygonWithItselfGiveItOrNothing) {
  Random random(22);
  const Context context = Context::cpu();
  for (int kind = 0; kind < 5; ++kind) {
    const PolygonBuilder a = awkward_polygons(random, kind, scaled_count(40));
    std::vector<std::int64_t> each(PolygonView(a).size());
    std::iota(each.begin(), each.end(), 0);
    const Pieces alone = dissolve(context, a, each);
    EXPECT_TRUE(same_bytes(intersection(context, a, a).coords, alone.coords));
    EXPECT_TRUE(same_bytes(union_of(context, a, a).coords, alone.coords));
    EXPECT_EQ(difference(context, a, a).size(), 0U);
    EXPECT_EQ(symmetric_difference(context, a, a).size(), 0U);
  }
}

TEST(Booleans, MatchGeosOnValidPolygons) {
  constexpr std::array theirs{GEOSIntersection_r, GEOSUnion_r, GEOSDifference_r,
                              GEOSSymDifference_r};
  Random random(23);
  for (int i = 0; i < scaled_count(20); ++i) {
    PolygonBuilder a;
    PolygonBuilder b;
    a.add(blob(random, 90, {0, 0}, 10)).add_ring(blob(random, 9, {0, 0}, 3));
    b.add(blob(random, 70, {random.real(-9, 9), 1}, 9));
    for (std::size_t k = 0; k < booleans.size(); ++k) {
      const oracle::GeosShape expected =
          oracle::GeosShape(a).apply(theirs[k], oracle::GeosShape(b).get());
      const Pieces pieces = booleans[k].run(Context::cpu(), a, b);
      EXPECT_NEAR(oracle::signed_area(pieces), expected.area(), 1e-10);
      EXPECT_EQ(std::ssize(pieces), expected.parts());
    }
  }
}

TEST(Booleans, OnePolygonServesEveryRow) {
  Random random(24);
  for (int i = 0; i < scaled_count(10); ++i) {
    PolygonBuilder b = i % 2 == 0 ? sieve(3) : awkward_polygons(random, i, 1);
    if (i % 2 == 0) b.add_ring(blob(random, 700, {3, 3}, 3));
    const PolygonBuilder a =
        i % 2 == 0 ? coverage(4, {1.0 * i, 2}) : awkward_polygons(random, i, 9);
    for (const Boolean& boolean : i % 2 == 0 ? std::span(booleans).subspan(i % 4, 1) : booleans) {
      const Pieces pieces = boolean.run(Context::cpu(), a, b);
      for (std::size_t row = 0; row < PolygonView(a).size(); ++row) {
        ASSERT_TRUE(is_boolean(boolean, slice(a, row), b, pieces_from(pieces, row))) << i;
      }
    }
  }
}

TEST(Booleans, LongSlantedEdgesGiveTheSameAsUprightOnes) {
  const Ring teeth = comb(300);
  const auto count = [&](const Affine& map) {
    const Context context = Context::cpu();
    return intersection(
               context, transformed(context, PolygonBuilder().add(teeth), map),
               transformed(context, PolygonBuilder().add(rectangle({-1, 20, 600, 30})), map))
        .size();
  };
  EXPECT_EQ(count({}), 300U);
  EXPECT_EQ(count({.xy = 100.1}), 300U);
}

TEST(Booleans, NameTheOperandThatIsRefused) {
  const Context context = Context::cpu();
  PolygonBuilder bad;
  bad.add(Ring{{0, 0}, {1, NAN}, {0, 1}});
  EXPECT_TRUE(refuses([&] { return union_of(context, sieve(1), bad); }, "in b, vertex 1"));
  EXPECT_TRUE(refuses([&] { return overlay(context, bad, sieve(1)); }, "in a, vertex 1"));
  EXPECT_TRUE(refuses([&] { return crop(context, sieve(1), bad); }, "in the region, vertex 1"));
  EXPECT_TRUE(refuses([&] { return difference(context, sieve(1), coverage(2)); }, "not 4"));
  const std::array<std::int64_t, 2> groups{};
  EXPECT_TRUE(refuses([&] { return dissolve(context, coverage(2), groups); }, "not 2"));
}

TEST(Dissolve, LeavesNoSliverInACoverage) {
  const Pieces whole = dissolve(Context::cpu(), coverage(30));
  EXPECT_EQ(whole.ring_offsets.size(), 2U);
  EXPECT_EQ(whole.coords.size(), 4U * 30 + 1);
}

// So many are united in stages, which must not round a shared border on one side only.
TEST(Dissolve, LeavesNoSliverInAStackOfCoverages) {
  Random random(25);
  PolygonBuilder all;
  for (int i = 0; i < 60; ++i) append_all(all, coverage(3, {random.real(0, 1), random.real(0, 1)}));
  append_all(all, coverage(9, {2.5, 2.5}));
  const Pieces whole = dissolve(Context::cpu(), all);
  PolygonBuilder as_one;
  for (const RingSpan ring : rings_in(all)) as_one.add_ring(ring);
  const Pieces at_once = decompose_simple(Context::cpu(), as_one, {Fill::non_zero});
  EXPECT_EQ(whole.coords.size(), at_once.coords.size());
  EXPECT_NEAR(oracle::signed_area(whole), oracle::signed_area(at_once), 1e-12);
}

TEST(Dissolve, AnyRingsGiveTheSampledPoints) {
  Random random(26);
  for (int i = 0; i < scaled_count(30); ++i) {
    const PolygonBuilder all = awkward_polygons(random, i, i % 6 == 0 ? 40 : 4);
    ASSERT_TRUE(is_boolean(booleans[1], all, all, dissolve(Context::cpu(), all))) << i;
  }
}

TEST(Dissolve, MatchesGeosOnSparseAndCrowdedDiscs) {
  Random random(27);
  for (const double radius : {0.01, 0.03, 0.4}) {
    const PolygonBuilder all = discs(random, 400, radius);
    const oracle::GeosShape expected = oracle::GeosShape(all).apply(GEOSUnaryUnion_r);
    const Pieces whole = dissolve(Context::cpu(), all);
    EXPECT_TRUE(is_multipolygon(whole));
    EXPECT_NEAR(oracle::signed_area(whole), expected.area(), 1e-12);
    EXPECT_EQ(std::ssize(whole), expected.parts());
  }
}

TEST(Dissolve, GivesTheSameBytesOnAnyThreads) {
  Random random(28);
  const PolygonBuilder all = discs(random, 4000, 0.009);
  const Pieces alone = dissolve(Context::cpu(1), all);
  const Pieces shared = dissolve(Context::cpu(), all);
  EXPECT_TRUE(is_multipolygon(shared));
  EXPECT_TRUE(same_bytes(alone.coords, shared.coords));
  EXPECT_TRUE(same_bytes(alone.polygon_offsets, shared.polygon_offsets));
}

TEST(Dissolve, GroupsTakeTheNumberOfTheirFirstPolygon) {
  const std::vector<std::int64_t> groups{7, 7, -1, 7, -1, -1, 3, 3, 7};
  const Pieces pieces = dissolve(Context::cpu(), coverage(3), groups);
  EXPECT_EQ(std::vector(pieces.source.begin(), pieces.source.end()),
            (std::vector<std::int64_t>{0, 0, 2, 6}));
  EXPECT_NEAR(oracle::signed_area(pieces), oracle::signed_area(coverage(3)), 1e-13);
  EXPECT_EQ(dissolve(Context::cpu(), Polygons{}).size(), 0U);
}

TEST(Overlay, PiecesOfTwoCoveragesFitTogether) {
  const Context context = Context::cpu();
  const PolygonBuilder a = coverage(7);
  const PolygonBuilder b = coverage(6, {2.4, 1.7});
  const OverlayPieces all = overlay(context, a, b, Overlay::union_of);
  std::vector<double> area_of_a(49);
  std::vector<double> area_of_b(36);
  std::size_t shared = 0;
  std::size_t only_a = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double area = oracle::signed_area(slice(all, i));
    if (all.source[i] >= 0) area_of_a[all.source[i]] += area;
    if (all.other[i] >= 0) area_of_b[all.other[i]] += area;
    if (all.source[i] >= 0) ++(all.other[i] >= 0 ? shared : only_a);
  }
  for (std::size_t i = 0; i < 49; ++i) {
    EXPECT_NEAR(area_of_a[i], oracle::signed_area(slice(a, i)), 1e-13);
  }
  for (std::size_t i = 0; i < 36; ++i) {
    EXPECT_NEAR(area_of_b[i], oracle::signed_area(slice(b, i)), 1e-13);
  }
  EXPECT_EQ(overlay(context, a, b).size(), shared);
  EXPECT_EQ(overlay(context, a, b, Overlay::difference).size(), only_a);
  EXPECT_EQ(dissolve(context, all).ring_offsets.size(), 2U);
}

TEST(Overlay, OfACoverageWithItselfIsItself) {
  const OverlayPieces all = overlay(Context::cpu(), coverage(5), coverage(5), Overlay::union_of);
  ASSERT_EQ(all.size(), 25U);
  EXPECT_EQ(all.coords.size(), 5U * 25);
  EXPECT_TRUE(same_bytes(all.source, all.other));
}

TEST(Overlay, DifferenceTakesAwayAnyRingsAndCrowds) {
  Random random(29);
  for (int i = 0; i < scaled_count(20); ++i) {
    const PolygonBuilder a = i == 0 ? sieve(1) : awkward_polygons(random, i, 3);
    const PolygonBuilder b = i == 0 ? discs(random, 300, 0.5) : awkward_polygons(random, i, 2);
    const OverlayPieces rest = overlay(Context::cpu(), a, b, Overlay::difference);
    for (std::size_t row = 0; row < PolygonView(a).size(); ++row) {
      ASSERT_TRUE(is_boolean(booleans[2], slice(a, row), b, pieces_from(rest, row))) << i;
    }
  }
}

std::vector<Ring> cropped(const Ring& line, const PolygonView& region) {
  const std::array<std::int64_t, 2> offsets{0, std::ssize(line)};
  const LinePieces parts = crop(Context::cpu(), LinesView(line, offsets), region);
  std::vector<Ring> lines;
  lines.reserve(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    lines.emplace_back(&parts.coords[parts.offsets[i]],
                       &parts.coords[parts.offsets[i + 1] - 1] + 1);
  }
  return lines;
}

TEST(Crop, LinesKeepTheirDirectionAndTheBoundary) {
  using Parts = std::vector<Ring>;
  EXPECT_EQ(cropped({{4, 1.5}, {-1, 1.5}}, sieve(1)),
            (Parts{{{3, 1.5}, {2, 1.5}}, {{1, 1.5}, {0, 1.5}}}));
  EXPECT_EQ(cropped({{-1, 1}, {4, 1}}, sieve(1)), (Parts{{{0, 1}, {3, 1}}}));
  EXPECT_EQ(cropped({{-1, 0}, {1, 0}, {1, 0}, {5, 0}}, sieve(1)),
            (Parts{{{0, 0}, {1, 0}, {3, 0}}}));
  EXPECT_EQ(cropped({{-1, 1}, {1, -1}}, sieve(1)), Parts{});
  EXPECT_EQ(cropped({{0.5, 0.5}}, sieve(1)), Parts{});
  EXPECT_EQ(cropped({{0.5, 0.5}, {-1, 0.5}, {-1, 2}, {0.5, 2}, {0.5, 0.5}}, sieve(1)),
            (Parts{{{0, 2}, {0.5, 2}, {0.5, 0.5}, {0, 0.5}}}));
}

TEST(Crop, NeighboursInTheRegionDivideNothing) {
  EXPECT_EQ(cropped({{0.5, 0.7}, {3.5, 3.2}}, coverage(4)),
            (std::vector<Ring>{{{0.5, 0.7}, {3.5, 3.2}}}));
  PolygonBuilder box;
  box.add(rectangle({0.5, 0.5, 3.5, 3.5}));
  EXPECT_EQ(crop(Context::cpu(), box, coverage(4)).coords.size(), 5U);
  EXPECT_EQ(crop(Context::cpu(), box, Polygons{}).size(), 0U);
}

TEST(Crop, KeepsJustTheSampledPointsOfAnyLine) {
  Random random(30);
  for (int i = 0; i < scaled_count(200); ++i) {
    const PolygonBuilder region = awkward_polygons(random, i % 4, 2);
    const PolygonBuilder lines = awkward_polygons(random, i % 4, 1);
    const RingSpan line = rings_in(lines)[0];
    PolygonBuilder kept;
    for (const Ring& part : cropped({line.begin(), line.end()}, region)) kept.add(part);
    const double near = i % 4 == 2 ? 1e-7 : 1e-13;
    for (std::size_t j = 0; j + 1 < line.size(); ++j) {
      for (int k = 0; k < 8 && line[j] != line[j + 1]; ++k) {
        const double t = random.real(0, 1);
        const Point<double> p{std::lerp(line[j].x, line[j + 1].x, t),
                              std::lerp(line[j].y, line[j + 1].y, t)};
        if (distance_to(region, p) < 100 * near) continue;
        ASSERT_EQ(distance_to(kept, p, false) < near, any_holds(region, p)) << i;
      }
    }
  }
}

}  // namespace
}  // namespace transect::test
