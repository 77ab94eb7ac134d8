#include <cmath>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

constexpr const char* answer =
    "a,b,relation,lambda,mu,on_ab,on_cd\n"
    "0,0,cross,0.5,0.5,inside,inside\n"
    "1,1,disjoint,,,none,none\n";

class IntersectCommand : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("b.csv", "x0,y0,x1,y1\n0,4,4,0\n0,1,1,1\n");
  }

  void expect_table_refused(std::string_view table, const std::vector<std::string>& parts) const {
    write_file("a.csv", table);
    expect_refusal({"intersect", "a.csv", "b.csv", "-o", "out.csv"}, parts);
  }
};

TEST_F(IntersectCommand, TablesAsPeopleSaveThemGiveTheCleanResult) {
  for (const char* table : {
           "x0,y0,x1,y1\n0,0,4,4\n0,0,1.5,0\n",
           "x0;y0;x1;y1\n0;0;4;4\n0;0;1.5;0\n",
           "x0;y0;x1;y1\n0;0;4,0;4\n0;0;1,5;0\n",
           "x0\ty0\tx1\ty1\n0\t0\t4\t4\n0\t0\t1.5\t0",
           "x0 y0 x1 y1\n0 0 4 4\n0 0 1.5 0\n",
           "\xef\xbb\xbfx0,y0,x1,y1\r\n0,0,4,4\r\n0,0,1.5,0\r\n",
           " X0 , Y0 , X1 , Y1 \n 0, 0, +4, 4e0\n\"0\",\"0\",\"1.5\",\"0\"\n",
           "Walls of level 1\n\nx0,y0,x1,y1,\n\n0,0,4,4,\n,,,\n0,0,1.5,0,\n\n",
           "y1,note,x1,y0,x0\n4,\"two\nlines, quoted\",4,0,0\n0,,1.5,0,0\n",
           "0,0,4,4\n0,0,1.5,0\n",
       }) {
    write_file("a.csv", table);
    EXPECT_EQ(succeed({"intersect", "a.csv", "b.csv"}), answer) << table;
  }
}

TEST_F(IntersectCommand, WktTablesAsPeopleSaveThemGiveTheCleanResult) {
  const std::string line = "\"LINESTRING (0 0,4 4,5 4)\"";
  const auto result_of = [&](const std::string& name, const std::string& table) {
    write_file(name, table);
    return succeed({"intersect", name, "b.csv"});
  };
  const std::string clean = result_of("a.csv", "n,WKT\n7," + line);
  EXPECT_TRUE(contains(clean, "0,0,cross,0.5,0.5,inside,inside,0,0,7\n"));
  for (const std::string& table :
       std::vector<std::string>{"Fences, 2024\n\nn,WKT\n7," + line,
                                "\xef\xbb\xbf n ; wkt ;\r\n;;\r\n7;LINESTRING (0 0,4 4,5 4);\r\n",
                                "geometry\tn\r" + line + "\t7\r"}) {
    EXPECT_EQ(result_of("a.txt", table), clean) << table;
  }
  EXPECT_TRUE(contains(result_of("a.csv", "WKT\n" + line), "a_edge\n0,0,cross"));
  expect_table_refused("n,WKT\n7,LINESTRING (0 0,4 4)\n", {"line 2", "3 cells"});
  expect_table_refused("Title\nn,WKT\n\n7,LINE\n", {"feature 0 (line 4)", "WKT"});
}

TEST_F(IntersectCommand, AWktTableKeepsTheCrsAndTypesBesideIt) {
  write_file("a.csv", "Title\nn,WKT\n07,\"LINESTRING (0 0,4 4,5 4)\"\n");
  write_file("a.csvt", "Integer,String\n");
  write_file("a.prj", "EPSG:32618");
  succeed({"intersect", "a.csv", "b.csv", "-o", "out.gpkg"});
  EXPECT_EQ(read_back("out.gpkg").epsg, "32618");
  EXPECT_EQ(read_back("out.gpkg").features.at(0).cells.at("n"), "7");
}

TEST_F(IntersectCommand, ACellThatIsNoNumberIsNamed) {
  for (const std::string cell : {"abc", "", "4 m", "0x10", "1e999", "\"1,234\""}) {
    expect_table_refused("x0,y0,x1,y1\n0,0,4,4\n\n0,0," + cell + ",0\n",
                         {"a.csv", "line 4", "column x1"});
  }
  expect_table_refused("n,x0,y0,x1,y1\n\"a\nb\",0,0,4,4\nc,0,0,1", {"line 4", "column y1"});
}

TEST_F(IntersectCommand, AmbiguousTablesAreRefused) {
  expect_table_refused("x0,y0,x1,y1\n0,0,4,4\n0,0,1,5,0\n", {"line 3", "5 cells"});
  expect_table_refused("x0;y0;x1;y1\n0;0;4,5;4\n0;0;1.234;0\n", {"line 3", "1.234"});
  expect_table_refused("x0,y0,x1,y1,X0\n0,0,4,4,1\n", {"more than one column x0"});
  expect_table_refused("x1,x2,y1,y2\n0,0,4,4\n0,0,1,0\n", {"x0,y0,x1,y1"});
  expect_table_refused("1,0,0,4,4\n2,0,0,1,0\n", {"x0,y0,x1,y1"});
  expect_table_refused("x0,y0,x1,y1,n\n0,0,4,4,\"a\n0,0,1,0,b\"\n", {"line 2", "quotation"});
  expect_table_refused(std::string_view("\xff\xfex\0"
                                        "0\0",
                                        6),
                       {"UTF-16"});
  expect_table_refused("", {"a.csv", "header"});
}

TEST_F(IntersectCommand, NanAndInfinityMarkOnlyTheirRow) {
  for (const std::string cell : {"nan", "NaN", "-inf", "1e300"}) {
    write_file("a.csv", "x0,y0,x1,y1\n0,0,4,4\n0,0," + cell + ",0\n");
    const Outcome outcome = run({"intersect", "a.csv", "b.csv"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "0,0,cross,0.5,0.5,inside,inside\n1,1,invalid,,,"));
    EXPECT_TRUE(contains(outcome.err, "invalid: 1"));
  }
}

TEST_F(IntersectCommand, EmptyTablesGiveAHeader) {
  write_file("a.csv", "x0,y0,x1,y1\n");
  EXPECT_EQ(succeed({"intersect", "a.csv", "a.csv"}), "a,b,relation,lambda,mu,on_ab,on_cd\n");
}

TEST_F(IntersectCommand, MismatchedLengthsAndMissingFilesAreRefused) {
  expect_table_refused("x0,y0,x1,y1\n0,0,4,4\n", {"b.csv: has 2 segments", "a.csv has 1"});
  expect_refusal({"intersect", "b.csv", "absent.csv"}, {"absent.csv", "No such file"});
  expect_refusal({"intersect", "absent.gpkg", "b.csv"}, {"absent.gpkg", "No such file"});
}

TEST_F(IntersectCommand, LayersAreTakenEdgeByEdgeWithTheirAttributes) {
  write_file(
      "a.geojson",
      geojson({{"null", R"("name":"nothing","mu":1)"},
               {R"({"type":"MultiLineString","coordinates":[[[0,0,9],[4,4,9]],[[0,0,9],[1,0,9]]]})",
                R"("name":"fence","mu":7)"}}));
  EXPECT_EQ(succeed({"intersect", "a.geojson", "b.csv"}),
            "a,b,relation,lambda,mu,on_ab,on_cd,a_feature,a_edge,name,a_mu\n"
            "0,0,cross,0.5,0.5,inside,inside,1,0,fence,7\n"
            "1,1,disjoint,,,none,none,1,1,fence,7\n");
}

TEST_F(IntersectCommand, MeasuresAndSurfacesOfTrianglesAreReadFlat) {
  const auto edges_of = [&](const std::string& wkt) {
    write_file("a.csv", "WKT\n\"" + wkt + "\"\n");
    return succeed({"join", "a.csv", "b.csv"});
  };
  const std::string flat = edges_of("POLYGON ((0 0,4 4,4 0,0 0))");
  EXPECT_TRUE(contains(flat, "0,0,cross"));
  EXPECT_EQ(edges_of("POLYGON ZM ((0 0 1 2,4 4 1 2,4 0 1 2,0 0 1 2))"), flat);
  EXPECT_EQ(edges_of("TIN Z (((0 0 1,4 4 1,4 0 1,0 0 1)))"), flat);
}

TEST_F(IntersectCommand, ATableInAnotherFormatIsReadByItsColumns) {
  write_file("a.vrt",
             "<OGRVRTDataSource><OGRVRTLayer name='b'><SrcDataSource>b.csv</SrcDataSource>"
             "</OGRVRTLayer></OGRVRTDataSource>");
  EXPECT_EQ(succeed({"intersect", "a.vrt", "b.csv"}), succeed({"intersect", "b.csv", "b.csv"}));
}

TEST_F(IntersectCommand, InAnotherFormatTitlesAreSkippedAndBadCellsNamed) {
  write_file("a.vrt",
             "<OGRVRTDataSource><OGRVRTLayer name='sheet'><SrcDataSource>sheet.csv</SrcDataSource>"
             "</OGRVRTLayer></OGRVRTDataSource>");
  write_file("sheet.csv", "Walls,a,b,c,d\n,X0,Y0,X1,Y1\n,0,0,4,4\n,0,0,1.5,0\n");
  EXPECT_EQ(succeed({"intersect", "a.vrt", "b.csv"}), answer);
  write_file("sheet.csv", "x0,y0,x1,y1\n0,0,4,4\n0,n/a,1.5,0\n");
  expect_refusal({"intersect", "a.vrt", "b.csv"}, {"a.vrt", "row 1, column y0", "n/a"});
  write_file("sheet.csv", "a,b\n0,0\n");
  expect_refusal({"intersect", "a.vrt", "b.csv"}, {"a.vrt", "x0,y0,x1,y1"});
}

TEST_F(IntersectCommand, UnusableLayersAreRefused) {
  const std::string line = R"({"type":"LineString","coordinates":[[0,0],[4,4]]})";
  write_file("utm.geojson", geojson({{line}}));
  write_file("degrees.geojson", geojson({{line}}, 4326));
  expect_refusal({"intersect", "utm.geojson", "degrees.geojson"}, {"CRS", "UTM zone 18N"});

  write_file("points.geojson", geojson({{line}, {R"({"type":"Point","coordinates":[0,0]})"}}));
  expect_refusal({"intersect", "points.geojson", "b.csv"}, {"feature 1", "point"});

  expect_table_refused("WKT,n\n\"LINESTRING (0 0,4\",1\n", {"a.csv", "feature 0", "WKT"});
  expect_table_refused("WKT,n\n\"CIRCULARSTRING (0 0,1 1,2 0)\",1\n", {"feature 0", "Circular"});

  const std::string source = "<SrcDataSource>b.csv</SrcDataSource><SrcLayer>b</SrcLayer>";
  write_file("two.vrt", "<OGRVRTDataSource><OGRVRTLayer name='roads'>" + source +
                            "</OGRVRTLayer><OGRVRTLayer name='rivers'>" + source +
                            "</OGRVRTLayer></OGRVRTDataSource>");
  expect_refusal({"intersect", "two.vrt", "b.csv"}, {"2 layers", "roads,rivers", "two.vrt:roads"});
  expect_refusal({"intersect", "two.vrt:paths", "b.csv"}, {"no such layer", "roads,rivers"});
  EXPECT_EQ(succeed({"intersect", "two.vrt:rivers", "b.csv"}),
            succeed({"intersect", "b.csv", "b.csv"}));
}

TEST_F(IntersectCommand, TruncatedLayersAreRefused) {
  for (const std::string file : {"cut.fgb", "cut.shp", "cut.geojson", "cut.gpkg"}) {
    succeed({"intersect", "b.csv", "b.csv", "-o", file});
    const auto size = std::filesystem::file_size(file);
    std::filesystem::resize_file(file, file == "cut.gpkg" ? size / 2 : size - 20);
    expect_refusal({"intersect", file, file}, {file});
  }
}

TEST_F(IntersectCommand, AFlatGeobufCutBetweenFeaturesIsRefused) {
  write_file("a.csv", "x0,y0,x1,y1\n0,4,4,0\n");
  succeed({"intersect", "a.csv", "a.csv", "-o", "one.fgb"});
  succeed({"intersect", "b.csv", "b.csv", "-o", "two.fgb"});
  std::filesystem::resize_file("two.fgb", std::filesystem::file_size("one.fgb"));
  expect_refusal({"intersect", "two.fgb", "two.fgb"}, {"two.fgb"});
}

TEST_F(IntersectCommand, DegeneratePairsGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  const std::string cases = shared_path("cases/pairs-float64.csv");
  const std::string text = read_file(cases);
  const std::string rows = text.substr(std::string_view("ax,ay,bx,by,cx,cy,dx,dy").size());
  write_file("a.csv", "x0,y0,x1,y1,cx,cy,dx,dy" + rows);
  write_file("b.csv", "ax,ay,bx,by,x0,y0,x1,y1" + rows);
  succeed({"intersect", "a.csv", "b.csv", "-o", "out.csv"});

  const auto expected = read_back(cases).features;
  const auto found = read_back("out.csv").features;
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const char* field : {"relation", "on_ab", "on_cd"}) {
      ASSERT_EQ(found[i].cells.at(field), expected[i].cells.at(field)) << "row " << i;
    }
    for (const char* field : {"lambda", "mu"}) {
      ASSERT_EQ(found[i].cells.at(field).empty(), expected[i].cells.at(field).empty()) << i;
      if (found[i].cells.at(field).empty()) continue;
      const double truth = expected[i].number(field);
      ASSERT_NEAR(found[i].number(field), truth, 1e-12 * std::max(1.0, std::abs(truth))) << i;
    }
  }
}

}  // namespace
}  // namespace transect::test
