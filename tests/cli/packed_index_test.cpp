#include "cli/output/packed_index.hpp"

#include <cmath>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/output/destination.hpp"
#include "support/random.hpp"

namespace transect::test {
namespace {

using Cells = std::vector<std::string>;

/// The GeoPackage of `count` short lines, with every tenth of them invalid and so not on the map.
cli::Dataset lines_file(std::size_t count, const std::string& option) {
  cli::Destination destination(
      {.path = "out.gpkg", .creation = {.layer = {option}}, .overwrite = true});
  const auto writer = destination.open({"lines", {}, cli::GeometryKind::line}, {});
  Random random(1);
  for (std::size_t i = 0; i < count; ++i) {
    const Point<double> at{static_cast<double>(random.bits() % 9000) / 7 - 600,
                           i % 10 == 9 ? NAN : 0.1 * static_cast<double>(i)};
    writer->write({}, {cli::GeometryKind::line, std::array{at, Point{at.x + 1, at.y - 1}}}, {});
  }
  writer->finish();
  return cli::Dataset(
      GDALOpenEx("out.gpkg", GDAL_OF_VECTOR | GDAL_OF_UPDATE, nullptr, nullptr, nullptr));
}

using GeoPackageIndex = CommandFixture;

TEST_F(GeoPackageIndex, HoldsEveryFeatureAndFollowsLaterEdits) {
  // None, a root alone, a full root, two levels and three.
  for (const std::size_t count : {0, 1, 56, 57, 3000}) {
    const cli::Dataset file = lines_file(count, "GEOMETRY_NAME=g");
    const auto expect_sound = [&] {
      EXPECT_EQ(cli::execute_sql(file, "SELECT rtreecheck('rtree_lines_g')"), Cells{"ok"});
      EXPECT_EQ(
          cli::execute_sql(
              file,
              "SELECT fid + 0 FROM rtree_lines_g LEFT JOIN lines ON fid = id WHERE fid IS NULL OR "
              "ST_MinX(g) - minx BETWEEN 0 AND 1e-3 AND maxx - ST_MaxX(g) BETWEEN 0 AND 1e-3 AND "
              "ST_MinY(g) - miny BETWEEN 0 AND 1e-3 AND maxy - ST_MaxY(g) BETWEEN 0 AND 1e-3 ORDER "
              "BY id"),
          cli::execute_sql(file, "SELECT fid + 0 FROM lines WHERE NOT ST_IsEmpty(g)"))
          << count;
    };
    EXPECT_EQ(cli::execute_sql(file, "SELECT HasSpatialIndex('lines', 'g')"), Cells{"1"});
    expect_sound();
    cli::execute_sql(file, "INSERT INTO lines (g) SELECT g FROM lines WHERE fid < 100");
    cli::execute_sql(file, "DELETE FROM lines WHERE fid < 200 AND fid % 3 != 0");
    expect_sound();
  }
}

TEST_F(GeoPackageIndex, RunsOfFeaturesJoinIntoOneTree) {
  const cli::Dataset file = lines_file(0, "SPATIAL_INDEX=NO");
  cli::PackedIndex index(file, [] {}, "lines", "geom", 100);
  for (int i = 1; i <= 3000; ++i) index.add(i, {i % 50 * 1.0, -1e300, i % 50 + 0.5, 1e300});
  index.finish();
  EXPECT_EQ(cli::execute_sql(file, "SELECT rtreecheck('rtree_lines_geom')"), Cells{"ok"});
  EXPECT_EQ(cli::execute_sql(
                file, "SELECT count(*) FROM rtree_lines_geom WHERE maxx >= 7 AND minx <= 8.2"),
            Cells{"120"});
}

}  // namespace
}  // namespace transect::test
