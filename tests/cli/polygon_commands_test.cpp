#include <algorithm>
#include <cmath>
#include <map>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

class PolygonCommands : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("in.geojson",
               geojson({{R"({"type":"Polygon","coordinates":[[[0,0],[4,4],[4,0],[0,4]]]})",
                         R"("name":"bow")"},
                        {"null", R"("name":"none")"},
                        {R"({"type":"MultiPolygon","coordinates":[[[[10,0],[10,2],[12,0]]],
                            [[[20,0],[26,0],[26,6],[20,6]],[[22,2],[24,2],[24,4],[22,4]]]]})",
                         R"("name":"pair")"}}));
  }

  /// Of valid polygons, by "source name".
  [[nodiscard]] std::map<std::string, double> areas_from(const Arguments& arguments) const {
    const ReadLayer layer = layer_from(arguments);
    EXPECT_EQ(layer.epsg, "32618");
    std::map<std::string, double> areas;
    for (const ReadFeature& piece : layer.features) {
      EXPECT_TRUE(piece.valid) << piece.wkt;
      areas[piece.cells.at("source") + ' ' + piece.cells.at("name")] += piece.area;
    }
    return areas;
  }
};

std::size_t vertex_count(const ReadLayer& layer) {
  std::size_t count = 0;
  for (const ReadFeature& feature : layer.features) count += feature.vertices.size();
  return count;
}

TEST_F(PolygonCommands, InspectGivesARowForEachFeature) {
  const std::string table = succeed({"inspect", "in.geojson"});
  for (const char* row :
       {"source,area,winding,degenerate,triangle,convex,monotone,concave,simple,"
        "weakly_simple,self_crossing,crossing_x,crossing_y,name,WKT\n",
        "\n0,8,0,0,0,0,0,0,0,0,1,2,2,bow,", "\n1,0,0,1,0,0,0,0,0,1,0,,,none,\"POLYGON EMPTY\"\n",
        "\n2,34,0,0,0,0,0,1,1,1,0,,,pair,\"MULTIPOLYGON ((("}) {
    EXPECT_TRUE(contains(table, row)) << table;
  }
}

TEST_F(PolygonCommands, PiecesNameTheirFeatureAndKeepItsAttributes) {
  const std::map<std::string, double> expected{{"0 bow", 8}, {"2 pair", 34}};
  for (const char* kind : {"simple", "monotone", "triangles", "convex"}) {
    EXPECT_EQ(areas_from({"decompose", "in.geojson", "--into", kind}), expected) << kind;
  }
  EXPECT_EQ(areas_from({"cut", "in.geojson", "--line", "-2,1,-1,1"}), expected);
}

TEST_F(PolygonCommands, OptionsReachTheLibrary) {
  const auto count = [&](const Arguments& arguments) {
    return layer_from(arguments).features.size();
  };
  EXPECT_EQ(count({"decompose", "in.geojson", "--into", "convex", "--max-vertices", "3"}), 11);
  EXPECT_EQ(count({"cut", "in.geojson", "--line", "9,1,13,1"}), 8);
  EXPECT_EQ(count({"cut", "in.geojson", "--line", "9,1,13,1", "--reach", "segment"}), 5);
  EXPECT_EQ(areas_from({"decompose", "in.geojson", "--into", "triangles", "--delaunay", "--fill",
                        "non-zero"})
                .at("2 pair"),
            38);
  EXPECT_EQ(areas_from({"inflate", "in.geojson", "--by", "-0.75"}).at("2 pair"),
            4.5 * 4.5 - 3.5 * 3.5);
}

TEST_F(PolygonCommands, SimplifyKeepsLinesApartUnlessPlain) {
  write_file(
      "lines.csv",
      "name,WKT\nover,\"LINESTRING (0 0,5 1,10 0)\"\nunder,\"LINESTRING (5 0.5,5 -3,5 -4)\"\n");
  EXPECT_EQ(succeed({"simplify", "lines.csv", "--tolerance", "2"}),
            "source,name,WKT\n0,over,\"LINESTRING (0 0,5 1,10 0)\"\n1,under,\"LINESTRING (5 0.5,5 "
            "-4)\"\n");
  EXPECT_TRUE(
      contains(succeed({"simplify", "lines.csv", "--tolerance", "2", "--plain"}), "(0 0,10 0)"));
  EXPECT_EQ(layer_from({"simplify", "in.geojson", "--tolerance", "0.1"}).features.back().area, 34);
}

TEST_F(PolygonCommands, SimplifiedBandsStillTileTheRaster) {
  std::string samples;
  for (int i = 0; i < 30 * 30; ++i) {
    const std::div_t at = std::div(i, 30);
    samples +=
        std::to_string(std::lround(20 * std::sin(at.rem * 0.3) * std::cos(at.quot * 0.2))) + ' ';
  }
  write_file("hills.asc", ascii_grid(30, 30, samples));
  const ReadLayer bands =
      layer_from({"contour", "hills.asc", "--interval", "5", "-p", "--simplify", "2"});
  for (const ReadFeature& band : bands.features) EXPECT_TRUE(band.valid);
  EXPECT_NEAR(total_area(bands.features), 29 * 29, 1e-9);

  const ReadLayer lines = layer_from({"contour", "hills.asc", "--interval", "5"});
  const ReadLayer fewer =
      layer_from({"contour", "hills.asc", "--interval", "5", "--simplify", "0.5"});
  ASSERT_EQ(fewer.features.size(), lines.features.size());
  EXPECT_EQ(fewer.features.back().cells, lines.features.back().cells);
  EXPECT_LT(vertex_count(fewer), vertex_count(lines) / 3);
}

TEST_F(PolygonCommands, SimplifiedTilesKeepTheirSeams) {
  const ReadLayer tiles = layer_from({"trace", "y - 0.5 - abs(x - 4)/16", "--bounds", "0,0,8,4",
                                      "--cell", "1", "--tile", "4", "--simplify", "9"});
  ASSERT_EQ(tiles.features.size(), 2);
  for (const ReadFeature& tile : tiles.features) {
    EXPECT_EQ(std::ranges::count(tile.wkt, ','), 4) << tile.wkt;
    EXPECT_NEAR(tile.area, 2.5, 1e-5);
  }
}

TEST_F(PolygonCommands, RefusalsSayWhatIsWrong) {
  write_file("mixed.csv",
             "name,WKT\na,\"POLYGON ((0 0,1 0,0 1,0 0))\"\nb,\"LINESTRING (0 0,1 1)\"\n");
  write_file("huge.csv", "name,WKT\na,\"POLYGON ((0 0,1e300 0,0 1,0 0))\"\n");
  expect_refusal({"simplify", "mixed.csv", "--tolerance", "1"}, {"mixed.csv", "feature 1", "line"});
  expect_refusal({"inspect", "huge.csv"}, {"huge.csv", "feature 0", "out of range"});
  expect_refusal({"decompose", "in.geojson", "--into", "round"}, {"simple|monotone"});
  expect_refusal({"decompose", "in.geojson", "--into", "simple", "--delaunay"},
                 {"--into triangles"});
  expect_refusal({"cut", "in.geojson", "--line", "1,2,3"}, {"4 numbers"});
  expect_refusal({"inflate", "in.geojson", "--by", "1", "--mitre-limit", "0.5"}, {"mitre limit"});
  expect_refusal({"trace", "x", "--bounds", "0,0,1,1", "--cell", "1", "--simplify", "-1"},
                 {"0 or more"});
}

}  // namespace
}  // namespace transect::test
