#include <gdal.h>

#include <array>
#include <filesystem>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

class ClearanceCommands : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("door.csv", "x0,y0,x1,y1,side\n4,-5,4,-1,south\n4,1,4,5,north\n");
    write_file("ends.csv", "x,y\n0,0\n8,0\n");
    write_file("ray.csv", "x0,y0,x1,y1\n0,0,8,0\n");
    write_file("blocks.geojson",
               geojson({{R"({"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4],[0,4],[0,0]]]})",
                         R"("block":"west")"},
                        {R"({"type":"Polygon","coordinates":[[[4,0],[8,0],[8,4],[4,4],[4,0]]]})",
                         R"("block":"east")"}}));
  }

  static constexpr const char* just_under_1 = "0.9999999999999999";
};

TEST_F(ClearanceCommands, DistancesPairsRowsAndLeavesInvalidOnesEmpty) {
  write_file("b.csv", "7,3,7,9\nnan,0,0,0\n");
  EXPECT_EQ(succeed({"distances", "door.csv", "b.csv"}),
            "a,b,distance,side\n0,0,5,south\n1,1,,north\n");
  expect_refusal({"distances", "door.csv", "ray.csv"}, {"ray.csv", "row by row"});
}

TEST_F(ClearanceCommands, NearestGivesTheWallAndThePlaceWithinALimit) {
  write_file("points.csv", "x,y,who\n1,9,imp\n2,-4,cat\n0,9,far\n");
  EXPECT_EQ(succeed({"nearest", "door.csv", "points.csv", "--max-distance", "5"}),
            "point,wall,distance,t,x,y,who,side\n0,1,5,1,4,5,imp,north\n1,0,2,0.25,4,-4,cat,"
            "south\n2,-1,,,,,far,\n");
}

TEST_F(ClearanceCommands, JoinWithinTakesSegmentsOrPointsOnEitherSide) {
  EXPECT_EQ(succeed({"join", "ray.csv", "door.csv", "--within", "1"}),
            "a,b,distance,side\n0,0,1,south\n0,1,1,north\n");
  EXPECT_EQ(succeed({"join", "ray.csv", "door.csv", "--within", just_under_1, "--count"}), "0\n");
  EXPECT_EQ(succeed({"join", "ends.csv", "--within", "8"}), "a,b,distance\n0,1,8\n");
  write_file("imp.geojson",
             geojson({{R"({"type":"Point","coordinates":[1,9]})", R"("who":"imp")"}}));
  EXPECT_EQ(succeed({"join", "imp.geojson", "door.csv", "--within", "5"}),
            "a,b,distance,a_feature,who,side\n0,1,5,0,imp,north\n");
  write_file("odd.csv", "u,v\n1,9\n");
  expect_refusal({"join", "odd.csv", "--within", "1"}, {"odd.csv", "x0,y0,x1,y1 or with x,y"});
  EXPECT_EQ(succeed({"join", "odd.csv", "door.csv", "--within", "5", "--a-columns", "u,v,u,v",
                     "--count"}),
            "1\n");
  write_file("broken.csv", "x0,y0,x1,y1,x,y\n0,0,1,one,0,0\n");
  expect_refusal({"join", "broken.csv", "--within", "1"}, {"broken.csv", "y1"});
}

TEST_F(ClearanceCommands, ADiscThatJustFitsADoorTouchesIt) {
  EXPECT_EQ(succeed({"raycast", "door.csv", "ray.csv", "--radius", "1"}),
            "ray,wall,t,x,y,normal_x,normal_y,side\n0,0,0.5,4,0,0,1,south\n");
  EXPECT_TRUE(contains(succeed({"raycast", "door.csv", "ray.csv", "--radius", just_under_1}),
                       "\n0,-1,,,,,,\n"));
  EXPECT_TRUE(contains(succeed({"raycast", "door.csv", "ray.csv", "--radius", "1", "-f", "svg"}),
                       "<circle"));
  EXPECT_EQ(succeed({"visibility", "door.csv", "ends.csv", "--radius", "1"}), "a,b\n");
  EXPECT_EQ(succeed({"visibility", "door.csv", "ends.csv", "--radius", just_under_1}),
            "a,b\n0,1\n");
}

TEST_F(ClearanceCommands, APathMayGrazeObstaclesButNotPassBetweenNeighbours) {
  write_file("corners.csv", "x,y\n0,0\n4,0\n4,4\n0,4\n");
  EXPECT_EQ(succeed({"visibility", "--obstacles", "blocks.geojson", "corners.csv"}),
            "a,b\n0,1\n0,3\n2,3\n");
  expect_refusal({"visibility", "blocks.geojson", "ends.csv", "--obstacles", "--radius", "1"},
                 {"--radius", "--obstacles"});
}

TEST_F(ClearanceCommands, OverlapsPairsWholeFeaturesOfEitherKind) {
  // The first lies within a block. The last goes round both, and would enclose them if closed.
  write_file("roads.csv",
             "WKT\n\"MULTILINESTRING ((1 1,2 2),(1 2,2 3))\"\n\"LINESTRING (9 9,8 "
             "4)\"\n\"LINESTRING (-1 9,-1 -1,20 -1)\"\n");
  EXPECT_EQ(succeed({"overlaps", "roads.csv", "blocks.geojson"}),
            "a,b,block\n0,0,west\n1,1,east\n");
  EXPECT_EQ(succeed({"overlaps", "blocks.geojson", "roads.csv"}),
            "a,b,block\n0,0,west\n1,1,east\n");
  EXPECT_EQ(succeed({"overlaps", "roads.csv", "door.csv"}), "a,b,side\n2,0,south\n");
  EXPECT_EQ(succeed({"overlaps", "blocks.geojson"}), "a,b,a_block,b_block\n0,1,west,east\n");
  EXPECT_EQ(layer_from({"overlaps", "roads.csv", "blocks.geojson"}).features.size(), 2U);
}

TEST_F(ClearanceCommands, VisibleGivesAValidRegionForEachPointThatSees) {
  write_file("lamps.csv", "x,y,lamp\n0,0,red\n4,3,dead\n6,0,blue\n");
  const auto regions = layer_from({"visible", "door.csv", "lamps.csv"}).features;
  ASSERT_EQ(regions.size(), 2U);
  EXPECT_TRUE(regions[0].valid && regions[1].valid);
  EXPECT_EQ(regions[0].area, 45);
  EXPECT_EQ(regions[1].cells.at("source") + regions[1].cells.at("lamp"), "2blue");
  EXPECT_TRUE(contains(run({"visible", "door.csv", "lamps.csv"}).err,
                       "see nothing, being on a wall or outside the bounds: 1"));
  EXPECT_EQ(succeed({"visible", "door.csv", "lamps.csv", "--bounds", "5,0,7,1"}),
            "source,lamp,WKT\n2,blue,\"POLYGON ((5 0,7 0,7 1,5 1,5 0))\"\n");
}

TEST_F(ClearanceCommands, DistanceWritesAPlacedRasterThatIsNegativeInside) {
  succeed({"distance", "blocks.geojson", "--cell", "2", "--bounds", "-4,2,4,4", "-o", "d.tif",
           "--dsco", "COMPRESS=DEFLATE"});
  const cli::Dataset raster = cli::open_dataset("d.tif", GDAL_OF_RASTER);
  std::array<double, 6> corner{};
  GDALGetGeoTransform(raster.get(), corner.data());
  EXPECT_EQ(corner, (std::array<double, 6>{-4, 2, 0, 4, 0, -2}));
  EXPECT_TRUE(contains(GDALGetProjectionRef(raster.get()), "UTM zone 18N"));
  std::array<double, 4> row{};
  ASSERT_EQ(GDALRasterIO(GDALGetRasterBand(raster.get(), 1), GF_Read, 0, 0, 4, 1, row.data(), 4, 1,
                         GDT_Float64, 0, 0),
            CE_None);
  EXPECT_EQ(row, (std::array<double, 4>{3, 1, -1, -1}));

  write_file("d.tif.aux.xml", "<PAMDataset/>");
  succeed({"distance", "blocks.geojson", "--cell", "1", "-o", "d.tif", "--overwrite"});
  EXPECT_FALSE(std::filesystem::exists("d.tif.aux.xml"));
}

TEST_F(ClearanceCommands, DistanceAlsoGivesRowsOrAPicture) {
  EXPECT_EQ(succeed({"distance", "door.csv", "--cell", "2", "--bounds", "0,2,4,4"}),
            "x,y,distance\n1,3,3\n3,3,1\n");
  EXPECT_TRUE(
      contains(succeed({"distance", "blocks.geojson", "--cell", "1", "-f", "svg"}), "image/png"));
  expect_refusal({"distance", "door.csv", "--cell", "1"}, {"door.csv", "--bounds"});
  expect_refusal({"distance", "blocks.geojson", "--cell", "0"}, {"cell"});
  for (const char* file : {"d.png", "d.shp", "d.vrt"}) {
    expect_refusal({"distance", "blocks.geojson", "--cell", "1", "-o", file}, {file, ".tif"});
  }
  expect_refusal({"distance", "blocks.geojson", "--cell", "0.01", "-o", "d.tif"}, {"d.tif"},
                 {.largest_file = 4096});
}

TEST_F(ClearanceCommands, ABadLengthIsRefusedByName) {
  for (const char* bad : {"-1", "nan"}) {
    expect_refusal({"nearest", "door.csv", "ends.csv", "--max-distance", bad}, {"--max-distance"});
    expect_refusal({"join", "door.csv", "--within", bad}, {"--within"});
    expect_refusal({"raycast", "door.csv", "ray.csv", "--radius", bad}, {"--radius"});
    expect_refusal({"visibility", "door.csv", "ends.csv", "--radius", bad}, {"--radius"});
  }
}

}  // namespace
}  // namespace transect::test
