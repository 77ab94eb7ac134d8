#include <algorithm>

#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "polygon/simplify_checks.hpp"
#include "support/awkward_rings.hpp"
#include "support/polygon_layer.hpp"
#include "support/shared_data.hpp"
#include "support/srtm_tile.hpp"
#include "transect/transect.hpp"

namespace transect::test {
namespace {

#ifdef NDEBUG
constexpr bool optimised = true;
#else
constexpr bool optimised = false;
#endif

constexpr const char* counties = "data/maps/us-counties.fgb";
constexpr const char* countries = "data/maps/countries.fgb";
constexpr Kind four_ways[] = {Kind::simple, Kind::monotone, Kind::triangle, Kind::convex};

/// All of them, or as many of the smaller ones as a build without optimisation has time for.
PolygonBuilder affordable(const PolygonView& all) {
  PolygonBuilder chosen;
  for (std::size_t i = 0, vertices = 0; i < all.size() && (optimised || vertices < 3000); ++i) {
    std::size_t size = 0;
    for (const RingSpan ring : rings_in(slice(all, i))) size += ring.size();
    if (!optimised && size > 1000) continue;
    append(chosen, slice(all, i));
    vertices += size;
  }
  return chosen;
}

Bands bands_of(const char* tile) {
  const auto grid = read_srtm_tile(tile);
  Raster raster = grid.raster();
  raster.nodata = srtm_nodata;
  std::vector<double> levels;
  const int interval = std::max(20, (optimised ? 400 : 1500) / scaled_count(1));
  for (int level = 0; level <= 2000; level += interval) levels.push_back(level);
  return isobands(Context::cpu(), raster, levels);
}

TEST(PolygonCases, DecomposeWithTheKnownArea) {
  REQUIRE_SHARED_DATA();
  for (const char* file : {"cases/awkward-polygons.geojson", "cases/earcut-polygons.geojson"}) {
    const PolygonLayer layer(file);
    ASSERT_EQ(layer.areas.size(), PolygonView(layer.polygons).size());
    expect_decompositions(layer.polygons, Fill::even_odd, four_ways, layer.areas);
  }
}

TEST(PolygonMaps, DecomposeInvalidFeaturesIncluded) {
  REQUIRE_SHARED_DATA();
  expect_decompositions(affordable(PolygonLayer(counties).polygons));
  expect_decompositions(affordable(PolygonLayer(countries).polygons), Fill::even_odd, four_ways);
}

TEST(PolygonMaps, BandsOfBothTilesDecomposeAndStaySealedWhenSimplified) {
  REQUIRE_SHARED_DATA();
  for (const char* tile : {"N44W072", "N22W160"}) {
    const PolygonBuilder builder = affordable(bands_of(tile));
    const PolygonView bands = builder;
    std::vector<double> expected(bands.size());
    for (std::size_t i = 0; i < bands.size(); ++i)
      expected[i] = oracle::signed_area(slice(bands, i));
    expect_decompositions(bands, Fill::even_odd, four_ways, expected);
    EXPECT_TRUE(has_same_topology(bands, simplify(Context::cpu(), bands, 2)));
  }
}

TEST(PolygonMaps, SimplifiedCountiesStaySealed) {
  REQUIRE_SHARED_DATA();
  const PolygonBuilder polygons = affordable(PolygonLayer(counties).polygons);
  const Polygons simpler = simplify(Context::cpu(), polygons, 0.05);
  EXPECT_TRUE(is_within_tolerance(polygons, simpler, 0.05));
  EXPECT_TRUE(has_same_topology(polygons, simpler));
  EXPECT_LT(simpler.coords.size(), PolygonView(polygons).coords.size() * 3 / 4);
}

// The figures are for the whole map, which takes too long without optimisation.
#ifdef NDEBUG
TEST(PolygonMaps, CountriesNeedFewVerticesAndFewConvexPieces) {
  REQUIRE_SHARED_DATA();
  const PolygonBuilder valid = oracle::valid_polygons(PolygonLayer(countries).polygons);
  ASSERT_EQ(PolygonView(valid).size(), 4104);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < 4104; ++i)
    kept += simplify(Context::cpu(), slice(valid, i), 0.05).coords.size();
  // What GEOS keeps, and the least possible number of pieces.
  EXPECT_LE(kept, 1.1 * 38699);
  EXPECT_LE(decompose_convex(Context::cpu(), oracle::valid_polygons(valid, 100)).size(),
            1.06 * 21965);
}
#endif

TEST(PolygonMaps, BandsDissolveAndOverlayWithoutSlivers) {
  REQUIRE_SHARED_DATA();
  const Context context = Context::cpu();
  const PolygonBuilder bands = affordable(bands_of("N22W160"));
  const Pieces whole = dissolve(context, bands);
  EXPECT_NEAR(oracle::signed_area(whole), oracle::signed_area(bands), 1e-6);
  const Polygons moved = transformed(context, bands, {.x0 = 0.3, .y0 = 0.2});
  const Pieces both = dissolve(context, overlay(context, bands, moved, Overlay::union_of));
  PolygonBuilder outlines;
  for (std::size_t i = 0; i < whole.size(); ++i) append(outlines, slice(whole, i));
  for (std::size_t i = 0; i < moved.size(); ++i) append(outlines, slice(moved, i));
  const Pieces expected = dissolve(context, outlines);
  EXPECT_EQ(both.ring_offsets.size(), expected.ring_offsets.size());
  EXPECT_NEAR(oracle::signed_area(both), oracle::signed_area(expected), 1e-6);
}

TEST(PolygonMaps, CutAndInflatedCountiesHaveTheAreasOfGeos) {
  REQUIRE_SHARED_DATA();
  const PolygonBuilder valid = oracle::valid_polygons(affordable(PolygonLayer(counties).polygons));
  for (std::size_t i = 0; i < PolygonView(valid).size(); ++i) {
    const PolygonView county = slice(valid, i);
    const oracle::GeosShape shape(county);
    const double distance = i % 2 == 0 ? 0.01 : -0.01;
    const double inflated = shape.mitred(distance, 1e6).area();
    const Pieces moved = inflate(Context::cpu(), county, distance, {.mitre_limit = 1e6});
    ASSERT_NEAR(oracle::signed_area(moved), inflated, 1e-6 * inflated) << i;

    const Box box = bounds(Context::cpu(), county)[0];
    const Ring above{{box.x0, box.y0}, {box.x1, box.y1}, {box.x0, box.y1}, {box.x0, box.y0}};
    const oracle::GeosShape half(PolygonBuilder().add(above));
    const Pieces pieces = cut(Context::cpu(), county, {above[0], above[1]});
    double area_above = 0;
    for (std::size_t j = 0; j < pieces.size(); ++j) {
      const oracle::GeosShape piece(slice(pieces, j));
      if (piece.apply(GEOSIntersection_r, half.get()).area() > piece.area() / 2)
        area_above += piece.area();
    }
    ASSERT_NEAR(area_above, shape.apply(GEOSIntersection_r, half.get()).area(), 1e-6 * shape.area())
        << i;
  }
}

}  // namespace
}  // namespace transect::test
