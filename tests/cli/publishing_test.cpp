#include <gdal.h>
#include <ogr_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/sample_files.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

class Publishing : public CommandFixture {
 protected:
  /// Writes cone.asc, of 21 x 21 unit cells, which falls by 10 a cell from 100 in its middle.
  static void write_cone() {
    std::string body;
    for (int i = 0; i < 21 * 21; ++i) {
      body += std::to_string(100 - 10 * std::hypot(i / 21 - 10, i % 21 - 10)) + ' ';
    }
    write_file("cone.asc", ascii_grid(21, 21, body));
  }

  /// A slope that rises to the east, from the given longitude on at 45 degrees north.
  static void write_slope(double west) {
    write_tiff("slope.tif", {.type = GDT_Int16,
                             .samples = {0, 10, 0, 10, -1, 10},
                             .geotransform = {{west - 0.5, 1, 0, 45.5, 0, -1}},
                             .crs = "EPSG:4326",
                             .nodata = -1});
  }

  [[nodiscard]] ReadLayer contours(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"contour", "--overwrite"});
    return layer_from(arguments, "out.gpkg");
  }
};

std::set<double> levels_where(const ReadLayer& layer, const std::string& index) {
  std::set<double> levels;
  for (const ReadFeature& line : layer.features) {
    if (line.cells.at("index") == index) levels.insert(line.number("level"));
  }
  return levels;
}

TEST_F(Publishing, ScaleComesBeforeTheLevelsAndKeepsVoids) {
  write_slope(0);
  const ReadLayer layer = contours({"slope.tif", "--scale", "-4", "--levels", "-10"});
  ASSERT_EQ(layer.features.size(), 1);
  EXPECT_EQ(layer.features[0].number("level"), -10);
  expect_vertices(layer.features[0], {{0.25, 44}, {0.25, 45}});
  expect_refusal({"contour", "slope.tif", "-i", "1", "--scale", "0"}, {"--scale"});
}

TEST_F(Publishing, IndexLinesAreCountedFromTheOffset) {
  write_cone();
  const ReadLayer layer =
      contours({"cone.asc", "-i", "10", "--offset", "5", "--levels", "36", "--index", "3"});
  EXPECT_EQ(levels_where(layer, "1"), (std::set<double>{-25, 5, 35, 65, 95}));
  EXPECT_TRUE(levels_where(layer, "0").contains(36));
  EXPECT_EQ(levels_where(contours({"cone.asc", "--levels", "70,10,20,45", "--index", "2"}), "1"),
            (std::set<double>{10, 45}));
  expect_refusal({"contour", "cone.asc", "-i", "9", "-p", "--index", "2"}, {"--index"});
}

TEST_F(Publishing, ToCrsMovesTheOutputAndMeasuresInItsUnits) {
  write_slope(0);
  const ReadLayer layer = contours({"slope.tif", "--levels", "5", "--to-crs", "EPSG:3857"});
  EXPECT_EQ(layer.epsg, "3857");
  expect_vertices(layer.features.at(0),
                  {{55659.745397, 5621521.486192}, {55659.745397, 5465442.183323}});

  // The rings of 95 and 85 hold about 0.5 and 6.3 square degrees.
  write_cone();
  write_file(
      "cone.prj",
      R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]])");
  const Arguments metres{"cone.asc", "--levels", "85,95", "--to-crs", "EPSG:3857", "--min-area"};
  for (const auto& [area, count] : {std::pair("1e9", 2), {"2e10", 1}, {"2e11", 0}}) {
    Arguments arguments = metres;
    arguments.emplace_back(area);
    EXPECT_EQ(contours(arguments).features.size(), count) << area;
  }
}

TEST_F(Publishing, ToCrsRefusesWhatItCannotMove) {
  write_cone();
  expect_refusal({"contour", "cone.asc", "-i", "9", "--to-crs", "EPSG:3857"},
                 {"cone.asc", "no CRS"});
  expect_refusal({"contour", "cone.asc", "-i", "9", "--to-crs", "flat"}, {"--to-crs", "flat"});
  expect_refusal({"contour", "cone.asc", "-i", "9", "--to-crs", "EPSG:5703"}, {"projected"});
  write_slope(179.6);
  EXPECT_TRUE(
      contains(run({"contour", "slope.tif", "-i", "9", "-o", "out.mbtiles"}).err, "antimeridian"));
  expect_refusal({"contour", "slope.tif", "-i", "2", "--to-crs", "EPSG:3857"}, {"antimeridian"});
}

TEST_F(Publishing, FinishedBandsAreValidAndCoverTheRaster) {
  write_cone();
  const ReadLayer layer = contours({"cone.asc", "-i", "15", "-p", "--tile", "10", "--min-area", "9",
                                    "--simplify", "0.3", "--smooth", "0.3"});
  EXPECT_NEAR(total_area(layer.features), 400, 1e-9);
  for (const ReadFeature& band : layer.features) {
    EXPECT_TRUE(band.valid);
    EXPECT_LT(band.area, 100);
    EXPECT_LT(band.number("low"), 90);  // The top is a speck, though it lies in four tiles.
  }
}

TEST_F(Publishing, CropKeepsThePartsInARegionOfAnyCrs) {
  write_cone();
  write_file("half.csv", "WKT\n\"POLYGON ((0 0,10.5 0,10.5 30,0 30,0 0))\"\n");
  const ReadLayer bands = contours({"cone.asc", "-i", "15", "-p", "--crop", "half.csv"});
  EXPECT_NEAR(total_area(bands.features), 200, 1e-9);
  EXPECT_TRUE(std::ranges::all_of(bands.features, &ReadFeature::valid));
  EXPECT_EQ(bands.features.back().number("high"), 105);

  write_slope(0);
  write_file(
      "north.geojson",
      geojson(
          {{R"({"type":"Polygon","coordinates":[[[0,44.5],[1,44.5],[1,46],[0,46],[0,44.5]]]})"}},
          4326));
  const ReadLayer lines =
      contours({"slope.tif", "--levels", "5", "--to-crs", "EPSG:3857", "--crop", "north.geojson"});
  expect_vertices(lines.features.at(0),
                  {{55659.745397, 5621521.486192}, {55659.745397, 5543147.203862}});
  EXPECT_TRUE(
      contains(run({"contour", "cone.asc", "-i", "9", "--crop", "north.geojson"}).err, "--crop"));
}

TEST_F(Publishing, SmoothKeepsFieldsHeightsAndSharedBorders) {
  write_file("in.csv",
             "name,WKT\n"
             "west,\"POLYGON Z ((0 0 7,4 0 7,6 4 7,4 8 7,0 8 7,0 0 7))\"\n"
             "east,\"POLYGON Z ((4 0 7,9 0 7,9 8 7,4 8 7,6 4 7,4 0 7))\"\n");
  const std::string rows = succeed({"smooth", "in.csv", "--tolerance", "0.2"});
  EXPECT_TRUE(contains(rows, "4 8 7") && !contains(rows, "6 4 7") && !contains(rows, " 0,"));
  const ReadLayer layer = layer_from({"smooth", "in.csv", "--tolerance", "0.2"});
  EXPECT_EQ(layer.features.at(1).cells.at("name"), "east");
  EXPECT_TRUE(std::ranges::all_of(layer.features, &ReadFeature::valid));
  EXPECT_NEAR(total_area(layer.features), 72, 0.3);
  expect_refusal({"smooth", "in.csv", "--tolerance", "-1"}, {"--tolerance"});
}

/// Calls `check(level, is_index)` for each feature of one zoom level, and returns their number.
template <class Check>
int check_zoom(const char* file, int zoom, const Check& check) {
  const std::string option = "ZOOM_LEVEL=" + std::to_string(zoom);
  const std::array<const char*, 2> options{option.c_str(), nullptr};
  const cli::Dataset tiles(GDALOpenEx(file, GDAL_OF_VECTOR, nullptr, options.data(), nullptr));
  OGRLayerH layer = tiles ? GDALDatasetGetLayerByName(tiles.get(), "contour") : nullptr;
  int count = 0;
  for (; layer != nullptr; ++count) {
    const cli::Handle<OGRFeatureH, OGR_F_Destroy> feature(OGR_L_GetNextFeature(layer));
    if (!feature) break;
    const auto number = [&](const char* name) {
      return OGR_F_GetFieldAsDouble(feature.get(), OGR_F_GetFieldIndex(feature.get(), name));
    };
    check(number("level"), number("index") != 0);
  }
  return count;
}

TEST_F(Publishing, SrtmTileBecomesVectorTilesInFeetThatReadBackAtEachZoom) {
  REQUIRE_SHARED_DATA();
  GDALAllRegister();
  for (const auto& [driver, file] :
       {std::pair("MBTiles", "out.mbtiles"), {"PMTiles", "out.pmtiles"}}) {
    if (GDALGetDriverByName(driver) == nullptr) continue;
    succeed({"contour", shared_path("data/rasters/N44W072.hgt"), "--scale", "3.28084", "--interval",
             "1000", "--index", "5", "--to-crs", "EPSG:3857", "--min-area", "100000", "--simplify",
             "60", "--smooth", "60", "-o", file});
    for (int zoom = 8; zoom <= 11; ++zoom) {
      std::set<double> levels;
      const int count = check_zoom(file, zoom, [&](double level, bool is_index) {
        levels.insert(level);
        EXPECT_EQ(is_index, level == 5000);
      });
      EXPECT_GT(count, 100) << file << ' ' << zoom;
      // Mount Washington is 6,288 feet high.
      EXPECT_EQ(levels, (std::set<double>{1000, 2000, 3000, 4000, 5000, 6000}))
          << file << ' ' << zoom;
    }
  }
  const cli::Dataset tiles = cli::open_dataset("out.mbtiles", GDAL_OF_VECTOR);
  EXPECT_STREQ(GDALGetMetadataItem(tiles.get(), "minzoom", nullptr), "8");
  EXPECT_STREQ(GDALGetMetadataItem(tiles.get(), "maxzoom", nullptr), "11");
}

TEST_F(Publishing, AllBandsShareTheirLevelsAndOneLayer) {
  write_file("in.ppm",
             std::string("P6\n2 2\n255\n") + "\x01\x15\x01\x0e\x22\x01\x01\x15\x01\x0e\x22\x01");
  const ReadLayer layer = contours({"in.ppm", "--all-bands", "-i", "10", "--index", "3"});
  std::string rows;
  for (const ReadFeature& line : layer.features) {
    rows +=
        line.cells.at("band") + ':' + line.cells.at("level") + ':' + line.cells.at("index") + ' ';
  }
  EXPECT_EQ(rows, "1:10:0 2:30:1 ");
  expect_refusal({"contour", "in.ppm", "--all-bands", "-i", "10", "-a", "band"}, {"named band"});
}

TEST_F(Publishing, ChosenZoomLevelBoundsTheOther) {
  write_slope(0);
  succeed({"contour", "slope.tif", "--levels", "5", "--dsco", "MINZOOM=6", "-o", "out.mbtiles"});
  const cli::Dataset tiles = cli::open_dataset("out.mbtiles", GDAL_OF_VECTOR);
  EXPECT_STREQ(GDALGetMetadataItem(tiles.get(), "maxzoom", nullptr), "6");
}

}  // namespace
}  // namespace transect::test
