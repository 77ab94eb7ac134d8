#include <gdal.h>

#include "cli/command_fixture.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

class Formats : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("in.csv",
               "size,big,city,seen,WKT\n"
               "0.30000000000000004,9007199254740993,Zürich東,2020/02/29 10:11:12,\"LINESTRING Z "
               "(0.30000000000000004 1.0000000000000002 7,45.123456789012344 "
               "-1.2345678901234567e-30 0.1)\"\n"
               "1e-17,0,b,,\"LINESTRING Z (0 0 0,1 1 1)\"\n"
               "-1.2345678901234567e+55,0,c,,\"LINESTRING Z (0 0 0,1 1 1)\"\n");
    write_file("in.csvt", "Real,Integer64,String,DateTime,String\n");
  }

  /// Gives the notices.
  [[nodiscard]] std::string copy_to(const std::string& file,
                                    const std::string& from = "in.csv") const {
    const Outcome outcome = run({"simplify", from, "--tolerance", "0", "--overwrite", "-o", file});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  }
};

TEST_F(Formats, ThoseThatSayNothingKeepEveryValue) {
  write_file("in.prj", "EPSG:4326");
  EXPECT_EQ(copy_to("direct.gpkg"), "");
  const ReadLayer expected = read_back("direct.gpkg");
  EXPECT_EQ(expected.features.at(1).number("size"), 1e-17);
  EXPECT_EQ(expected.features.at(0).vertices.at(1).y, -1.2345678901234567e-30);
  for (const std::string extension : {"fgb", "sqlite", "shp", "geojson", "geojsonl"}) {
    SCOPED_TRACE(extension);
    EXPECT_EQ(copy_to("out." + extension), "");
    const ReadLayer found = read_back("out." + extension);
    EXPECT_EQ(found.in_degrees, true);
    ASSERT_EQ(found.features.size(), expected.features.size());
    for (std::size_t i = 0; i < found.features.size(); ++i) {
      EXPECT_EQ(found.features[i].cells, expected.features[i].cells);
      EXPECT_EQ(found.features[i].vertices, expected.features[i].vertices);
      EXPECT_EQ(found.features[i].wkt, expected.features[i].wkt);
    }
  }
}

TEST_F(Formats, ThoseThatRoundSaySo) {
  write_file("in.prj", "EPSG:4326");
  for (const std::string file : {"out.gml", "out.kml", "out.gmt", "out.dxf"}) {
    EXPECT_TRUE(contains(copy_to(file), "rounds numbers to 15 digits")) << file;
    const ReadFeature line = read_back(file).features.at(0);
    EXPECT_NEAR(line.vertices.at(1).x, 45.123456789012344, 1e-13) << file;
    if (file == "out.dxf") continue;
    EXPECT_NEAR(line.number("size"), 0.3, 1e-15) << file;
    EXPECT_EQ(line.cells.at("city") + line.cells.at("seen"), "Zürich東2020/02/29 10:11:12") << file;
  }
  EXPECT_TRUE(contains(copy_to("out.mbtiles"), "tiles"));
  EXPECT_TRUE(contains(copy_to("out.jml"), "may round"));
}

TEST_F(Formats, ThoseThatCannotHoldTheCrsOrMSaySo) {
  EXPECT_TRUE(contains(copy_to("out.geojsonl"), "for degrees"));
  write_file("in.prj", "EPSG:32618");
  for (const char* file : {"out.geojsonl", "out.kml"}) {
    EXPECT_TRUE(contains(copy_to(file), "reprojected")) << file;
    EXPECT_NEAR(read_back(file).features.at(0).vertices.at(0).x, -79.4887, 1e-4) << file;
  }
  EXPECT_TRUE(contains(copy_to("out.dxf"), "no CRS"));
  write_file("m.csv", "WKT\n\"LINESTRING M (0 0 1,1 1 2)\"\n");
  EXPECT_TRUE(contains(copy_to("out.geojson", "m.csv"), "drops M"));
  for (const char* file : {"out.sqlite", "out.shp"}) {
    EXPECT_EQ(copy_to(file, "m.csv"), "");
    EXPECT_EQ(read_back(file).features.at(0).wkt, "LINESTRING M (0 0 1,1 1 2)") << file;
  }
}

TEST_F(Formats, ALayerWithoutACrsIsNotLabelledAsDegrees) {
  write_file("utm.geojson", geojson({{R"({"type":"LineString","coordinates":[[0,1],[1,0]]})"}}));
  for (const char* file : {"out.geojson", "out.gpkg", "out.fgb", "out.shp"}) {
    EXPECT_EQ(copy_to(file), "");
    EXPECT_FALSE(read_back(file).in_degrees) << file;
    EXPECT_EQ(layer_from({"join", file, "utm.geojson"}, "pairs.gpkg").epsg, "32618") << file;
  }
  EXPECT_TRUE(contains(read_file("out.geojson"), "\"crs\":"));
}

TEST_F(Formats, GeoJsonKeepsACrsThatHasNoCode) {
  write_file("in.prj", "+proj=laea +lat_0=12.5 +lon_0=34.5 +datum=WGS84");
  EXPECT_EQ(copy_to("out.geojson"), "");
  EXPECT_FALSE(read_back("out.geojson").in_degrees);
  succeed({"join", "out.geojson", "in.csv"});
  write_file("in.prj", "EPSG:32618");
  expect_refusal({"join", "out.geojson", "in.csv"}, {"CRS"});
}

TEST_F(Formats, ANumberTooLongForAShapefileIsRefused) {
  write_file("in.asc", ascii_grid(2, 2, "0 1\n0 1"));
  expect_refusal({"contour", "in.asc", "--levels", "1e-300", "-o", "out.shp"},
                 {"Shapefile", "level 1e-300"});
}

TEST_F(Formats, CreationOptionsReachTheDriverOrAreRefused) {
  const auto with = [](const char* file, const char* flag, const char* option) {
    return Arguments{"simplify", "in.csv", "--tolerance", "0", "-o", file, flag, option};
  };
  write_file("in.prj", "EPSG:4326");
  expect_refusal(with("out.mbtiles", "--lco", "MAXZOOM=7"), {"MAXZOOM", "--dsco"});
  expect_refusal(with("out.gpkg", "--dsco", "fid=n"), {"--lco"});
  expect_refusal(with("out.gpkg", "--lco", "SPACIAL_INDEX=NO"),
                 {"no such option", "SPATIAL_INDEX"});
  expect_refusal(with("out.gpkg", "--dsco", "QUALITY=5"), {"no such option"});
  expect_refusal(with("out.gpkg", "--lco", "FID"), {"NAME=VALUE"});
  expect_refusal(with("out.csv", "--dsco", "A=B"), {"--dsco", "CSV"});
  succeed(with("out.mbtiles", "--dsco", "MAXZOOM=7"));
  GDALAllRegister();
  GDALDatasetH tiles = GDALOpenEx("out.mbtiles", GDAL_OF_VECTOR, nullptr, nullptr, nullptr);
  ASSERT_NE(tiles, nullptr);
  EXPECT_STREQ(GDALGetMetadataItem(tiles, "maxzoom", nullptr), "7");
  GDALClose(tiles);
}

}  // namespace
}  // namespace transect::test
