#include "cli/command_fixture.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

using Polygonize = CommandFixture;

TEST_F(Polygonize, GivesAPolygonAndItsLabelForEachRegion) {
  write_file("in.asc", ascii_grid(3, 2, "4 4 9\n7 4 4\n"));
  EXPECT_EQ(succeed({"polygonize", "in.asc"}),
            "label,WKT\n"
            "9,\"POLYGON ((2 2,2 1,3 1,3 2,2 2))\"\n"
            "7,\"POLYGON ((0 1,0 0,1 0,1 1,0 1))\"\n"
            "4,\"POLYGON ((0 2,0 1,1 1,1 0,3 0,3 1,2 1,2 2,0 2))\"\n");
  const ReadLayer some =
      layer_from({"polygonize", "in.asc", "--input-nodata", "4", "--label-name", "class"});
  ASSERT_EQ(some.features.size(), 2);
  EXPECT_EQ(some.features[0].number("class") + some.features[1].number("class"), 16);
}

TEST_F(Polygonize, KeepsTheCrsAndJoinsTheTilesOfAMosaic) {
  write_tiff("west.tif", {GDT_Byte, {1, 2, 1, 2}, {{0, 30, 0, 60, 0, -30}}, "EPSG:32618", 1});
  write_tiff("east.tif", {GDT_Byte, {2, 2, 0, 2}, {{60, 30, 0, 60, 0, -30}}, "EPSG:32618", 0});
  const ReadLayer layer = layer_from({"polygonize", "west.tif", "east.tif"});
  EXPECT_EQ(layer.epsg, "32618");
  ASSERT_EQ(layer.features.size(), 1);
  EXPECT_TRUE(layer.features[0].valid);
  EXPECT_EQ(layer.features[0].area, 5 * 900);
}

TEST_F(Polygonize, SaysWhyARasterGivesNothing) {
  write_file("in.asc", ascii_grid(2, 1, "1 1.5\n"));
  expect_refusal({"polygonize", "in.asc", "-o", "out.gpkg"}, {"in.asc", "whole number"});
  write_file("in.asc", ascii_grid(2, 1, "1 1\n"));
  EXPECT_TRUE(
      contains(run({"polygonize", "in.asc", "--input-nodata", "1"}).err, "every sample is nodata"));
}

}  // namespace
}  // namespace transect::test
