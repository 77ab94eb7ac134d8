#include <sstream>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

const std::string header = "segment,polygon,hit,t_enter,t_exit,edge_enter,edge_exit";
const std::string square = "POLYGON ((0 0,4 0,4 4,0 4,0 0))";

void write_polygons(const std::vector<std::string>& shapes) {
  std::string table = "WKT,\n";
  for (const std::string& shape : shapes) table += '"' + shape + "\",\n";
  write_file("polygons.csv", table);
}

class ClipCommand : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("segments.csv", "x0,y0,x1,y1\n-2,2,6,2\n5,5,9,5\n");
    write_file(
        "square.geojson",
        geojson({{R"({"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4],[0,4],[0,0]]]})"}}));
  }
};

TEST_F(ClipCommand, OnePolygonServesAllSegments) {
  EXPECT_EQ(succeed({"clip", "segments.csv", "square.geojson"}),
            header + "\n0,0,1,0.25,0.75,3,1\n1,0,0,,,,\n");
}

TEST_F(ClipCommand, EdgesAreNumberedAsTheRingIsStored) {
  write_file(
      "two.geojson",
      geojson({{R"({"type":"Polygon","coordinates":[[[0,0],[0,0],[0,4],[4,4],[4,0],[0,0]]]})",
                R"("room":"hall")"},
               {R"({"type":"MultiPolygon","coordinates":[[[[4,4],[7,4],[7,9],[4,4]]]]})",
                R"("room":"attic")"}}));
  EXPECT_EQ(succeed({"clip", "segments.csv", "two.geojson"}),
            header + ",room\n0,0,1,0.25,0.75,1,3,hall\n1,1,1,0,0.5,-1,1,attic\n");
}

TEST_F(ClipCommand, ALayerHoldsThePartInsideAndThePolygonsCrs) {
  succeed({"clip", "segments.csv", "square.geojson", "-o", "out.gpkg"});
  const ReadLayer layer = read_back("out.gpkg");
  EXPECT_EQ(layer.epsg, "32618");
  ASSERT_EQ(layer.features.size(), 2U);
  EXPECT_EQ(layer.features[0].wkt, "LINESTRING (0 2,4 2)");
  EXPECT_EQ(layer.features[1].wkt, "LINESTRING (5 5,9 5)");
  EXPECT_EQ(layer.features[1].cells.at("t_enter"), "");
}

TEST_F(ClipCommand, AnInvalidSegmentIsNeitherHitNorMiss) {
  write_file("segments.csv", "x0,y0,x1,y1\nnan,2,6,2\n");
  EXPECT_EQ(succeed({"clip", "segments.csv", "square.geojson"}), header + "\n0,0,invalid,,,,\n");
  for (const std::string file : {"out.gpkg", "out.fgb", "out.geojson"}) {
    succeed({"clip", "segments.csv", "square.geojson", "-o", file});
    const auto rows = read_back(file).features;
    ASSERT_EQ(rows.size(), 1U) << file;
    EXPECT_EQ(rows[0].cells.at("hit"), "") << file;
  }
}

TEST_F(ClipCommand, APolygonThatIsNotConvexIsRefusedByNumber) {
  for (const auto& [shape, cause] : std::vector<std::pair<std::string, std::string>>{
           {"POLYGON ((0 0,4 0,1 1,0 4,0 0))", "convex"},
           {"POLYGON ((0 0,9 0,0 9,0 0),(1 1,2 1,1 2,1 1))", "hole"},
           {"MULTIPOLYGON (((0 0,1 0,0 1,0 0)),((5 5,6 5,5 6,5 5)))", "several parts"},
           {"POLYGON ((0 0,1 1,2 2,0 0))", "area"},
           {"POLYGON EMPTY", "empty"},
           {"LINESTRING (0 0,1 1)", "line"}}) {
    write_polygons({square, shape});
    expect_refusal({"clip", "segments.csv", "polygons.csv"}, {"polygons.csv", "polygon 1", cause});
  }
}

TEST_F(ClipCommand, BlankRowsAreNoPolygons) {
  write_file("polygons.csv", "room,WKT\n  \nhall,\"" + square + "\"\n,\n");
  EXPECT_EQ(succeed({"clip", "segments.csv", "polygons.csv"}),
            header + ",room\n0,0,1,0.25,0.75,3,1,hall\n1,0,0,,,,,hall\n");
}

TEST_F(ClipCommand, ZeroByteInALayerIsRefusedRatherThanLosingARow) {
  write_polygons({square + '\0', square});
  expect_refusal({"clip", "segments.csv", "polygons.csv"}, {"polygons.csv", "zero bytes"});
}

TEST_F(ClipCommand, OtherPolygonCountsAreRefused) {
  write_polygons({square, square, square});
  expect_refusal({"clip", "segments.csv", "polygons.csv"}, {"3 polygons", "2 segments"});
}

TEST_F(ClipCommand, CornerAndEdgeCasesGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  const std::string cases = shared_path("cases/clips.csv");
  const auto expected = read_back(cases).features;
  std::vector<std::string> shapes;
  for (const ReadFeature& row : expected) {
    std::istringstream numbers(row.cells.at("polygon"));
    std::string shape = "POLYGON ((";
    for (std::string x, y; numbers >> x >> y;) shape.append(x).append(" ").append(y).append(",");
    shape.back() = ')';
    shapes.push_back(shape + ')');
  }
  write_polygons(shapes);
  succeed({"clip", cases, "polygons.csv", "-o", "out.csv"});

  const auto found = read_back("out.csv").features;
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const char* field : {"hit", "edge_enter", "edge_exit"}) {
      ASSERT_EQ(found[i].cells.at(field), expected[i].cells.at(field)) << "row " << i;
    }
    if (found[i].cells.at("hit") == "0") continue;
    ASSERT_NEAR(found[i].number("t_enter"), expected[i].number("t_enter"), 1e-12) << i;
    ASSERT_NEAR(found[i].number("t_exit"), expected[i].number("t_exit"), 1e-12) << i;
  }
}

}  // namespace
}  // namespace transect::test
