#include "transect/measure.hpp"

#include <cmath>
#include <string>

#include "oracle/classes.hpp"
#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "transect/shapes.hpp"

namespace transect::test {
namespace {

std::string class_names(const PolygonView& polygon) {
  const Classes is = classify(Context::cpu(), polygon)[0];
  std::string names;
  for (const auto& [holds, name] : {std::pair{is.degenerate, " degenerate"},
                                    {is.triangle, " triangle"},
                                    {is.convex, " convex"},
                                    {is.monotone, " monotone"},
                                    {is.concave, " concave"},
                                    {is.simple, " simple"},
                                    {is.weakly_simple, " weak"},
                                    {is.self_crossing, " crossing"}}) {
    if (holds) names += name;
  }
  if (is.self_crossing)
    names += " " + std::to_string(std::lround(is.crossing.x)) + "," +
             std::to_string(std::lround(is.crossing.y));
  return names.substr(1);
}

std::string class_names(const Ring& ring) { return class_names(PolygonBuilder().add(ring)); }

TEST(Classify, NamesEachKindOfRing) {
  EXPECT_EQ(class_names(Ring{}), "degenerate weak");
  EXPECT_EQ(class_names({{0, 0}, {1, 1}, {3, 3}}), "degenerate weak");
  EXPECT_EQ(class_names({{0, 0}, {0, 2}, {0, 2}, {1, 1}, {2, 0}, {0, 0}}),
            "triangle convex monotone simple weak");
  EXPECT_EQ(class_names(rectangle({0, 0, 2, 1})), "convex monotone simple weak");
  EXPECT_EQ(class_names({{0, 0}, {4, 0}, {1, 1}, {4, 2}, {0, 2}}), "monotone concave simple weak");
  EXPECT_EQ(class_names(comb(3)), "concave simple weak");
  EXPECT_EQ(class_names(sieve(2)), "concave simple weak");
  EXPECT_EQ(class_names({{0, 0}, {4, 0}, {9, 0}, {4, 0}, {4, 4}}), "concave weak");
  EXPECT_EQ(class_names({{0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}}), "concave weak");
}

TEST(Classify, FindsCrossingsBetweenVerticesAndAtThem) {
  EXPECT_EQ(class_names({{0, 0}, {4, 4}, {4, 0}, {0, 4}}), "crossing 2,2");
  EXPECT_EQ(class_names({{0, 0}, {2, 2}, {4, 4}, {4, 0}, {0, 4}}), "crossing 2,2");
  EXPECT_EQ(class_names({{0, 0}, {2, 2}, {4, 4}, {4, 0}, {2, 2}, {0, 4}}), "crossing 2,2");
  EXPECT_EQ(class_names({{0, 0}, {2, 0}, {0, 2}, {0, 0}, {2, 0}, {0, 2}}),
            "degenerate crossing 0,0");
  EXPECT_EQ(class_names({{0, 1}, {1, 1}, {1, 2}, {1, 0}, {2, 1}}), "crossing 1,1");
  EXPECT_EQ(class_names({{0, 1}, {1, 1}, {1, 2}, {1, 1}, {1, 0}, {2, 1}}), "crossing 1,1");
}

TEST(Classify, PartsThatTouchDoNotCrossButPartsThatOverlapDo) {
  const auto parts = [](std::initializer_list<Box> boxes) {
    PolygonBuilder polygon;
    polygon.add(rectangle({0, 0, 9, 9}));
    for (const Box& box : boxes) polygon.add_ring(rectangle(box));
    return class_names(polygon);
  };
  EXPECT_EQ(parts({{9, 9, 11, 11}}), "concave weak");
  EXPECT_EQ(parts({{1, 1, 8, 8}, {2, 2, 4, 4}, {4, 4, 6, 6}, {-2, -2, 0, 0}}), "concave weak");
  EXPECT_EQ(parts({{1, 1, 8, 8}, {1, 1, 3, 3}}), "concave weak");
  EXPECT_EQ(parts({{1, 1, 8, 8}, {1, 6, 3, 8}}), "concave weak");
  EXPECT_EQ(parts({{5, 0, 12, 9}}).substr(0, 8), "crossing");
}

TEST(Classify, EveryClassOfLatticeRingsIsWhatBruteForceFinds) {
  Random random(10);
  for (int i = 0; i < scaled_count(20'000); ++i) {
    const int side = random.integer(2, 3);
    Ring ring(random.integer(1, 7));
    for (Point<double>& p : ring)
      p = {1.0 * random.integer(0, side), 1.0 * random.integer(0, side)};
    const auto named = [](const Classes& is) {
      return std::array{is.degenerate, is.self_crossing, is.weakly_simple, is.simple,
                        is.monotone,   is.convex,        is.triangle,      is.concave};
    };
    ASSERT_EQ(named(classify(Context::cpu(), PolygonBuilder().add(ring))[0]),
              named(oracle::classes_of_lattice_ring(ring)))
        << i;
  }
}

TEST(Classify, SimpleRingsAreThoseThatGeosFindsValid) {
  Random random(11);
  for (int i = 0; i < scaled_count(400); ++i) {
    Ring ring(random.integer(3, 7));
    for (Point<double>& p : ring) p = {1.0 * random.integer(0, 3), 1.0 * random.integer(0, 3)};
    ring.push_back(ring[0]);
    PolygonBuilder polygon;
    polygon.add(ring);
    const Classes is = classify(Context::cpu(), polygon)[0];
    const oracle::GeosShape shape(polygon);
    ASSERT_EQ(is.simple, shape.valid()) << i;
    ASSERT_EQ(is.convex, is.simple && shape.apply(GEOSConvexHull_r).area() == shape.area()) << i;
    ASSERT_EQ(static_cast<int>(windings(Context::cpu(), polygon)[0]), oracle::area_sign(ring)) << i;
  }
}

TEST(Measure, AreaIsThatOfTheRegion) {
  Random random(12);
  const PolygonBuilder polygons = lattice_polygons(random, 50);
  for (const Fill fill : {Fill::even_odd, Fill::non_zero}) {
    const Buffer<double> found = areas(Context::cpu(), polygons, fill);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i], oracle::region_area(slice(polygons, i), fill), 1e-12);
    }
  }
}

TEST(Measure, SignedAreaAddsUpTheRingsAsTheyWind) {
  Random random(23);
  const PolygonBuilder polygons = lattice_polygons(
      random, 400, [](double x, double y) { return Point<double>{1e9 + x, y / 4}; });
  const Buffer<double> found = signed_areas(Context::cpu(), polygons);
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_EQ(found[i], oracle::signed_area(slice(polygons, i))) << i;
  }
}

TEST(Measure, RefusalNamesTheFirstBadVertexOfALongBatch) {
  PolygonBuilder polygons;
  Ring ring(1000);
  for (int i = 0; i < 80; ++i) {
    ring[7].y = i < 30 ? 0 : NAN;
    polygons.add(ring);
  }
  EXPECT_TRUE(refuses([&] { return bounds(Context::cpu(), polygons); }, "vertex 7 of polygon 30 "));
}

TEST(Measure, BoundsAndExtremeVerticesIndexTheBatch) {
  PolygonBuilder polygons;
  polygons.add(rectangle({0, 0, 1, 1})).add(Ring{{3, 9}, {1, 5}, {7, -2}}).add(Ring{});
  const Box box = bounds(Context::cpu(), polygons)[1];
  EXPECT_EQ(std::tuple(box.x0, box.y0, box.x1, box.y1), std::tuple(1, -2, 7, 9));
  const auto extremes = extreme_vertices(Context::cpu(), polygons);
  const ExtremeVertices at = extremes[1];
  EXPECT_EQ(std::tuple(at.least_x, at.least_y, at.greatest_x, at.greatest_y),
            std::tuple(5, 6, 6, 4));
  EXPECT_EQ(extremes[2].least_x, -1);
}

TEST(Measure, PolygonContainsItsBoundaryButNotItsHoles) {
  const Ring points{{0.5, 1}, {1.5, 1.5}, {1, 1.5}, {1.5, 2}, {3, 3}, {-1, 1}, {4, 3}};
  const auto found = [&](Fill fill) {
    const auto inside = contains(Context::cpu(), sieve(1), points, fill);
    return std::vector<int>(inside.begin(), inside.end());
  };
  EXPECT_EQ(found(Fill::even_odd), std::vector({1, 0, 1, 1, 1, 0, 0}));
  EXPECT_EQ(found(Fill::non_zero), std::vector({1, 1, 1, 1, 1, 0, 0}));
  EXPECT_TRUE(
      refuses([&] { return contains(Context::cpu(), sieve(1).add(points), points); }, "one each"));
}

TEST(Shapes, RegularPolygonLiesOnItsEllipse) {
  const Ring ring =
      regular_polygon({.radius = {2, 1}, .edges = 4, .angle = M_PI / 2, .centre = {5, 5}});
  EXPECT_NEAR(ring[0].y, 6, 1e-15);
  EXPECT_NEAR(ring[1].x, 3, 1e-15);
  EXPECT_NEAR(oracle::signed_area(PolygonBuilder().add(ring)), 4, 1e-14);
  EXPECT_TRUE(refuses([] { return regular_polygon({{1, 1}, 2}); }, "at least 3"));
  EXPECT_TRUE(refuses([] { return regular_polygon({{1, 1}, 3, NAN}); }, "NaN"));
  EXPECT_TRUE(refuses([] { return rectangle({0, 0, NAN, 1}); }, "NaN"));
}

TEST(Shapes, TransformMovesEveryVertex) {
  const Polygons moved =
      transformed(Context::cpu(), sieve(1), {.xx = 2, .xy = 1, .x0 = 5, .yy = -1});
  EXPECT_TRUE((moved.coords[7] == Point<double>{11, -2}));
  EXPECT_EQ(areas(Context::cpu(), moved)[0], 16);
  EXPECT_TRUE(refuses([] { return transformed(Context::cpu(), sieve(1), {.xx = 1e99}); },
                      "vertex 1 of polygon 0"));
}

}  // namespace
}  // namespace transect::test
