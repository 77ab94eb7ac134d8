#include <ogr_geometry.h>

#include <array>
#include <memory>
#include <random>

#include "cli/command_fixture.hpp"

namespace transect::test {
namespace {

class WholeFeatures : public CommandFixture {
 protected:
  static void write_shapes(const std::vector<std::string>& shapes) {
    std::string table = "n,WKT\n";
    for (const std::string& wkt : shapes) table += "7,\"" + wkt + "\"\n";
    write_file("in.csv", table);
  }

  /// The names of the classes that hold, then the winding.
  [[nodiscard]] std::string inspected(const std::string& wkt) const {
    write_shapes({wkt});
    const ReadFeature row = layer_from({"inspect", "in.csv"}).features.at(0);
    std::string found;
    for (const std::string name : {"degenerate", "triangle", "convex", "monotone", "concave",
                                   "simple", "weakly_simple", "self_crossing"}) {
      if (row.number(name) == 1) found += name + ' ';
    }
    return found + row.cells.at("winding");
  }

  void expect_simplified(const std::string& wkt, const std::string& expected) const {
    write_shapes({wkt});
    EXPECT_EQ(succeed({"simplify", "in.csv", "--tolerance", "0.5"}),
              "source,n,WKT\n0,7,\"" + expected + "\"\n");
    for (const char* file : {"out.gpkg", "out.fgb"}) {
      succeed({"simplify", "in.csv", "--tolerance", "0.5", "--overwrite", "-o", file});
      EXPECT_TRUE(contains(succeed({"simplify", file, "--tolerance", "0"}), expected)) << file;
    }
  }
};

TEST_F(WholeFeatures, PartsMayTouchButNotOverlap) {
  const std::string start = "MULTIPOLYGON (((0 0,4 0,4 4,0 4,0 0)";
  EXPECT_EQ(inspected(start + "))"), "convex monotone simple weakly_simple 1");
  for (const auto& [rest, classes] : std::vector<std::pair<std::string, std::string>>{
           {"),((5 0,6 0,6 1,5 0)))", "concave simple weakly_simple 1"},
           {"),((5 0,6 1,6 0,5 0)))", "concave simple weakly_simple 0"},
           {"),((4 4,8 4,8 8,4 8,4 4)))", "concave weakly_simple 1"},
           {"),((4 0,8 0,8 4,4 4,4 0)))", "concave weakly_simple 1"},
           {",(1 1,3 1,3 3,1 3,1 1)),((1 1,2 1.5,2 2,1 1)))", "concave weakly_simple 1"},
           {"),((2 2,6 2,6 6,2 2)))", "self_crossing 1"},
           {"),((1 1,2 1,2 2,1 1)))", "self_crossing 1"},
           {"),((5 1,6 1,6 2,5 2,3 2,5 2,5 1)))", "self_crossing 1"},
           {"),((0 0,4 0,4 4,0 4,0 0)))", "degenerate self_crossing 1"},
           {"),((5 0,7 2,7 0,5 2,5 0)))", "self_crossing 0"}}) {
    EXPECT_EQ(inspected(start + rest), classes) << rest;
  }
}

TEST_F(WholeFeatures, ValidPartsAreSelfCrossingJustWhereGeosFindsThatTheyOverlap) {
  std::mt19937 random(1);
  const auto ring = [&] {
    std::array<std::string, 3> corners;
    for (std::string& corner : corners)
      corner = std::to_string(random() % 5) + ' ' + std::to_string(random() % 5);
    return '(' + corners[0] + ',' + corners[1] + ',' + corners[2] + ',' + corners[0] + ')';
  };
  const auto parse = [](const std::string& rings) {
    OGRGeometry* shape = nullptr;
    OGRGeometryFactory::createFromWkt(("POLYGON " + rings).c_str(), nullptr, &shape);
    return std::unique_ptr<OGRGeometry>(shape);
  };
  const CPLErrorHandlerPusher no_reasons(CPLQuietErrorHandler);
  std::vector<std::string> shapes;
  std::vector<bool> overlap;
  while (shapes.size() < 2000) {
    const std::string first =
        (shapes.size() % 2 == 0 ? "(" : "((-1 -1,4 0,5 5,0 4,-1 -1),") + ring() + ')';
    const std::string second = '(' + ring() + ')';
    if (parse(first)->IsValid() == 0 || parse(second)->IsValid() == 0) continue;
    shapes.push_back(std::string("MULTIPOLYGON (").append(first).append(",").append(second) + ')');
    overlap.push_back(parse(first)->Intersects(parse(second).get()) != 0 &&
                      parse(first)->Touches(parse(second).get()) == 0);
  }
  write_shapes(shapes);
  const ReadLayer layer = layer_from({"inspect", "in.csv"});
  ASSERT_EQ(layer.features.size(), shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    ASSERT_EQ(layer.features[i].number("self_crossing") == 1, overlap[i]) << shapes[i];
  }
}

TEST_F(WholeFeatures, SimplifyKeepsPartsTogetherAndEachVertexsZAndM) {
  expect_simplified(
      "MULTIPOLYGON Z (((0 0 1,2 0.01 2,4 0 3,4 4 4,0 0 1)),((9 4 6,9 0 7,12 0 8,9 4 6)))",
      "MULTIPOLYGON Z (((0 0 1,4 0 3,4 4 4,0 0 1)),((9 4 6,9 0 7,12 0 8,9 4 6)))");
  expect_simplified("POLYGON M ((2 0.01 1,4 0 2,4 4 3,0 0 4,2 0.01 1))",
                    "POLYGON M ((4 0 2,4 4 3,0 0 4,4 0 2))");
  expect_simplified("MULTILINESTRING ZM ((0 0 1 2,1 0 3 4,2 0 5 6),(5 5 7 8,6 6 9 10))",
                    "MULTILINESTRING ZM ((0 0 1 2,2 0 5 6),(5 5 7 8,6 6 9 10))");
  expect_simplified("LINESTRING M (2 0 0,4 0 2,4 4 6,0 0 12,2 0 14)",
                    "LINESTRING M (2 0 0,4 0 2,4 4 6,0 0 12,2 0 14)");
}

TEST_F(WholeFeatures, InflateGivesOneFeatureForEachEvenIfItDividesOrVanishes) {
  write_shapes({"POLYGON ((0 0,4 0,4 2,5 2,5 0,9 0,9 4,5 4,5 3,4 3,4 4,0 4,0 0))",
                "POLYGON ((0 0,1 0,0 1,0 0))", "", "POLYGON ((0 0,3 0,3 3,0 3,0 0))"});
  for (const char* file : {"out.gpkg", "out.geojson", "out.csv", "out.shp"}) {
    std::vector<double> areas;
    for (const ReadFeature& row : layer_from({"inflate", "in.csv", "--by", "-1"}, file).features)
      areas.push_back(row.area);
    EXPECT_EQ(areas, (std::vector<double>{8, 0, 0, 1})) << file;
  }
  EXPECT_TRUE(contains(run({"inflate", "in.csv", "--by", "-1", "-o", "out.fgb"}).err, "drop: 2"));
  succeed({"inflate", "in.csv", "--by", "-1", "-o", "out.svg"});
}

TEST_F(WholeFeatures, ACommandThatDropsZOrMSaysSo) {
  write_shapes({"POLYGON Z ((0 0 1,4 0 2,4 4 3,0 0 1))"});
  for (const Arguments& arguments : {Arguments{"inflate", "in.csv", "--by", "1"},
                                     {"decompose", "in.csv", "--into", "convex"},
                                     {"cut", "in.csv", "--line", "0,1,1,1"},
                                     {"join", "in.csv", "--count"}}) {
    EXPECT_TRUE(contains(run(arguments).err, "drops Z and M")) << arguments[0];
  }
  const Outcome kept = run({"inspect", "in.csv"});
  EXPECT_TRUE(contains(kept.out, "POLYGON Z ((0 0 1,4 0 2,4 4 3,0 0 1))"));
  EXPECT_EQ(kept.err, "");
}

}  // namespace
}  // namespace transect::test
