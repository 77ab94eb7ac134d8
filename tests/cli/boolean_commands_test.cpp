#include <cmath>
#include <map>
#include <numbers>

#include "cli/command_fixture.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

std::string box_json(int x0, int y0, int x1, int y1) {
  const auto corner = [](int x, int y) {
    return '[' + std::to_string(x) + ',' + std::to_string(y) + ']';
  };
  return R"({"type":"Polygon","coordinates":[[)" + corner(x0, y0) + ',' + corner(x1, y0) + ',' +
         corner(x1, y1) + ',' + corner(x0, y1) + ',' + corner(x0, y0) + "]]}";
}

class BooleanCommands : public CommandFixture {
 protected:
  using Areas = std::map<std::string, double>;

  void SetUp() override {
    CommandFixture::SetUp();
    write_file("a.geojson", geojson({{box_json(0, 0, 4, 4), R"("name":"west","use":"farm")"},
                                     {box_json(4, 0, 8, 4), R"("name":"east","use":"farm")"},
                                     {"null", R"("name":"none","use":null)"},
                                     {box_json(0, 9, 1, 10), R"("name":"far","use":"wood")"}}));
    write_file("b.geojson", geojson({{box_json(-1, 1, 6, 2), R"("name":"road","lanes":2)"}}));
  }

  /// By the values of some fields.
  [[nodiscard]] Areas areas_from(const Arguments& arguments, const Arguments& fields,
                                 const std::string& epsg = "32618") const {
    const ReadLayer layer = layer_from(arguments, "out.gpkg");
    std::filesystem::remove("out.gpkg");
    if (!epsg.empty()) {
      EXPECT_EQ(layer.epsg, epsg);
    }
    Areas areas;
    for (const ReadFeature& row : layer.features) {
      EXPECT_TRUE(row.valid || row.area == 0) << row.wkt;
      std::string key;
      for (const std::string& field : fields) key += row.cells.at(field) + ';';
      EXPECT_TRUE(areas.emplace(key, row.area).second) << key;
    }
    return areas;
  }
};

TEST_F(BooleanCommands, OverlayGivesTheAttributesOfBothLayers) {
  const Arguments fields{"a", "b", "a_name", "b_name", "lanes"};
  Areas expected{{"0;0;west;road;2;", 4}, {"1;0;east;road;2;", 2}};
  EXPECT_EQ(areas_from({"overlay", "a.geojson", "b.geojson"}, fields), expected);
  expected.insert({{"0;;west;;;", 12}, {"1;;east;;;", 14}, {"3;;far;;;", 1}, {";0;;road;2;", 1}});
  EXPECT_EQ(areas_from({"overlay", "a.geojson", "b.geojson", "--how", "union"}, fields), expected);
  EXPECT_EQ(areas_from({"overlay", "a.geojson", "b.geojson", "--how", "difference"}, {"name"}),
            (Areas{{"west;", 12}, {"east;", 14}, {"far;", 1}}));
  EXPECT_TRUE(contains(succeed({"overlay", "a.geojson", "b.geojson"}), "POLYGON ((4 1,"));
}

TEST_F(BooleanCommands, EachLayerHasItsOwnFillRule) {
  write_file("twice.csv", "WKT\n\"POLYGON ((0 0,2 0,2 2,0 2,0 0),(0 0,1 0,1 1,0 1,0 0))\"\n");
  EXPECT_EQ(areas_from({"overlay", "a.geojson", "twice.csv"}, {"a"}), (Areas{{"0;", 3}}));
  EXPECT_EQ(areas_from({"overlay", "a.geojson", "twice.csv", "--b-fill", "non-zero"}, {"a"}),
            (Areas{{"0;", 4}}));
  EXPECT_EQ(areas_from({"crop", "a.geojson", "twice.csv", "--region-fill", "non-zero"}, {"name"}),
            (Areas{{"west;", 4}}));
}

TEST_F(BooleanCommands, DissolveUnitesAllOrEachGroup) {
  EXPECT_EQ(areas_from({"dissolve", "a.geojson"}, {"source", "count"}), (Areas{{"0;4;", 33}}));
  EXPECT_EQ(areas_from({"dissolve", "--by", "USE", "a.geojson"}, {"source", "count", "use"}),
            (Areas{{"0;2;farm;", 32}, {"2;1;;", 0}, {"3;1;wood;", 1}}));
  EXPECT_EQ(areas_from({"dissolve", "a.geojson", "--by", "use", "--by", "name"}, {"name"}).size(),
            4);
  expect_refusal({"dissolve", "a.geojson", "--by", "owner"}, {"no field owner", "name,use"});
}

TEST_F(BooleanCommands, CropKeepsWhatIsInsideAnyPolygonOfTheRegion) {
  EXPECT_EQ(areas_from({"crop", "b.geojson", "a.geojson"}, {"source", "name"}),
            (Areas{{"0;road;", 6}}));
  write_file("lines.csv",
             "WKT,name\n\"LINESTRING (20 0,30 0)\",out\n"
             "\"MULTILINESTRING ((9 1,-1 1),(0.5 0,0.5 12))\",two\n");
  EXPECT_EQ(
      succeed({"crop", "lines.csv", "a.geojson"}),
      "source,name,WKT\n1,two,\"MULTILINESTRING ((8 1,0 1),(0.5 0,0.5 4),(0.5 9,0.5 10))\"\n");
}

TEST_F(BooleanCommands, LayersInDifferentCrssAreRefused) {
  write_file("degrees.geojson", box_json(0, 0, 1, 1));
  for (const char* command : {"overlay", "crop"}) {
    expect_refusal({command, "a.geojson", "degrees.geojson", "-o", "out.fgb"}, {"degrees.geojson"});
  }
}

TEST_F(BooleanCommands, InflateTakesLinesSegmentsAndPoints) {
  const auto area = [&](const char* table, const Arguments& options) {
    write_file("in.csv", table);
    Arguments arguments{"inflate", "in.csv", "--by", "1"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return areas_from(arguments, {"source", "id"}, "").at("0;7;");
  };
  const char* cross = "id,WKT\n7,\"MULTILINESTRING ((0 5,10 5),(5 0,5 10))\"\n";
  EXPECT_EQ(area(cross, {"--cap", "flat"}), 36);
  EXPECT_EQ(area("x0,y0,x1,y1,id\n0,0,0,3,7\n", {"--cap", "square"}), 10);
  EXPECT_NEAR(area("x,y,id\n5,5,7\n", {"--tolerance", "1e-6"}), std::numbers::pi, 1e-5);
  EXPECT_EQ(area("e,n,id\n5,5,7\n", {"--point-columns", "e,n", "--cap", "square"}), 4);
  EXPECT_EQ(area("id,WKT\n7,\"MULTIPOINT (0 0,1 0)\"\n", {"--cap", "square"}), 6);
  EXPECT_EQ(area("id,WKT\n7,\"POLYGON ((0 0,2 0,2 2,0 2,0 0))\"\n", {"--join", "bevel"}), 14);
  expect_refusal({"inflate", "in.csv", "--by", "1", "--tolerance", "0"}, {"tolerance"});
}

}  // namespace
}  // namespace transect::test
