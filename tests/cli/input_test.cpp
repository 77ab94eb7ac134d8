#include <cpl_conv.h>
#include <unistd.h>

#include <array>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

constexpr const char* answer =
    "a,b,relation,lambda,mu,on_ab,on_cd\n"
    "0,0,cross,0.5,0.5,inside,inside\n"
    "1,1,disjoint,,,none,none\n";

std::string kml(const std::string& coordinates) {
  return R"(<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Placemark><LineString><coordinates>)" +
         coordinates + "</coordinates></LineString></Placemark></Document></kml>";
}

/// A VRT of the layer that is named like its source file.
std::string vrt(const std::filesystem::path& source, const std::string& elements = "") {
  return "<OGRVRTDataSource><OGRVRTLayer name='" + source.stem().string() +
         "'><SrcDataSource relativeToVRT='1'>" + source.string() + "</SrcDataSource>" + elements +
         "</OGRVRTLayer></OGRVRTDataSource>";
}

/// All commands read their input alike, so one stands for them.
class Input : public CommandFixture {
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

TEST_F(Input, TablesAsPeopleSaveThemGiveTheCleanResult) {
  for (const char* table : {
           "x0,y0,x1,y1\n0,0,4,4\n0,0,1.5,0\n",
           "x0;y0;x1;y1\n0;0;4;4\n0;0;1.5;0\n",
           "x0;y0;x1;y1\n0;0;4.000;4.000\n0;0.000;1.500;0\n",
           "x0;y0;x1;y1\n0;0;4,0;4\n0;0;1,5;0\n",
           "x0\ty0\tx1\ty1\n0\t0\t4\t4\n0\t0\t1.5\t0",
           "x0 y0 x1 y1\n0 0 4 4\n0 0 1.5 0\n",
           "\xef\xbb\xbfx0,y0,x1,y1\r\n0,0,4,4\r\n0,0,1.5,0\r\n",
           " X0 , Y0 , X1 , Y1 \n 0, 0, +4, 4e0\n\"0\",\"0\",\"1.5\",\"0\"\n",
           "Walls of level 1\n\nx0,y0,x1,y1,\n\n0,0,4,4,\n,,,\n0,0,1.5,0,\n\n",
           "y1,x1,y0,x0\n4,4,0,0\n0,1.5,0,0\n",
           "lon0,lat0,lon1,lat1\n0,0,4,4\n0,0,1.5,0\n",
           "0,0,4,4\n0,0,1.5,0\n",
       }) {
    write_file("a.csv", table);
    EXPECT_EQ(succeed({"intersect", "a.csv", "b.csv"}), answer) << table;
  }
}

TEST_F(Input, WktTablesAsPeopleSaveThemGiveTheCleanResult) {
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

TEST_F(Input, AWktTableKeepsTheCrsAndTypesBesideIt) {
  write_file("a.csv", "Title\nn,WKT\n07,\"LINESTRING (0 0,4 4,5 4)\"\n");
  write_file("a.csvt", "Integer,String\n");
  write_file("a.prj", "EPSG:32618");
  succeed({"intersect", "a.csv", "b.csv", "-o", "out.gpkg"});
  EXPECT_EQ(read_back("out.gpkg").epsg, "32618");
  EXPECT_EQ(read_back("out.gpkg").features.at(0).cells.at("n"), "7");
}

TEST_F(Input, ACellThatIsNoNumberIsNamed) {
  for (const std::string cell : {"abc", "", "4 m", "0x10", "1e999", "\"1,234\""}) {
    expect_table_refused("x0,y0,x1,y1\n0,0,4,4\n\n0,0," + cell + ",0\n",
                         {"a.csv", "line 4", "column x1"});
  }
  expect_table_refused("n,x0,y0,x1,y1\n\"a\nb\",0,0,4,4\nc,0,0,1", {"line 4", "column y1"});
}

TEST_F(Input, AmbiguousTablesAreRefused) {
  expect_table_refused("x0,y0,x1,y1\n0,0,4,4\n0,0,1,5,0\n", {"line 3", "5 cells"});
  expect_table_refused("x0;y0;x1;y1\n0;0;4,5;4\n0;0;1.234;0\n", {"line 3", "1.234"});
  expect_table_refused("x0;y0;x1;y1\n0;0;4;4\n0;0;1.234;-12.500\n",
                       {"line 3", "1.234", "thousands"});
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

TEST_F(Input, LayersAreTakenEdgeByEdgeWithTheirAttributes) {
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

TEST_F(Input, MeasuresAndSurfacesOfTrianglesAreReadFlat) {
  const auto edges_of = [&](const std::string& wkt) {
    write_file("a.csv", "WKT\n\"" + wkt + "\"\n");
    return succeed({"join", "a.csv", "b.csv"});
  };
  const std::string flat = edges_of("POLYGON ((0 0,4 4,4 0,0 0))");
  EXPECT_TRUE(contains(flat, "0,0,cross"));
  EXPECT_EQ(edges_of("POLYGON ZM ((0 0 1 2,4 4 1 2,4 0 1 2,0 0 1 2))"), flat);
  EXPECT_EQ(edges_of("TIN Z (((0 0 1,4 4 1,4 0 1,0 0 1)))"), flat);
}

TEST_F(Input, ATableInAnotherFormatIsReadByItsColumns) {
  write_file("a.vrt", vrt("b.csv"));
  EXPECT_EQ(succeed({"intersect", "a.vrt", "b.csv"}), succeed({"intersect", "b.csv", "b.csv"}));
}

TEST_F(Input, InAnotherFormatTitlesAreSkippedAndBadCellsNamed) {
  write_file("a.vrt", vrt("sheet.csv"));
  write_file("sheet.csv", "Walls,a,b,c,d\n,X0,Y0,X1,Y1\n,0,0,4,4\n,0,0,1.5,0\n");
  EXPECT_EQ(succeed({"intersect", "a.vrt", "b.csv"}), answer);
  write_file("sheet.csv", "x0,y0,x1,y1\n0,0,4,4\n0,n/a,1.5,0\n");
  expect_refusal({"intersect", "a.vrt", "b.csv"}, {"a.vrt", "row 1, column y0", "n/a"});
  write_file("sheet.csv", "a,b\n0,0\n");
  expect_refusal({"intersect", "a.vrt", "b.csv"}, {"a.vrt", "x0,y0,x1,y1"});
}

TEST_F(Input, UnusableLayersAreRefused) {
  const std::string line = R"({"type":"LineString","coordinates":[[0,0],[4,4]]})";
  write_file("utm.geojson", geojson({{line}}));
  write_file("degrees.geojson", geojson({{line}}, 4326));
  expect_refusal({"intersect", "utm.geojson", "degrees.geojson"}, {"CRS", "UTM zone 18N"});

  write_file("points.geojson", geojson({{line}, {R"({"type":"Point","coordinates":[0,0]})"}}));
  expect_refusal({"intersect", "points.geojson", "b.csv"}, {"feature 1", "point"});

  write_file("a.dat", read_file("b.csv"));
  expect_refusal({"intersect", "a.dat", "b.csv"}, {"a.dat", "must end in .csv"});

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

TEST_F(Input, ListsAndFeatureIdsComeThrough) {
  write_file("a.geojson", R"({"type":"FeatureCollection","features":[{"type":"Feature","id":36061,
      "properties":{"codes":["a,b","c"]},"geometry":{"type":"LineString","coordinates":[[0,0],[4,4]]}}]})");
  EXPECT_EQ(succeed({"simplify", "a.geojson", "--tolerance", "0"}),
            "source,codes,id,WKT\n"
            R"wkt(0,"[ ""a,b"", ""c"" ]",36061,"LINESTRING (0 0,4 4)")wkt"
            "\n");
}

TEST_F(Input, GeoJsonThatGdalWouldReadInPartIsRefused) {
  const std::string shell = "[[0,0],[9,0],[0,9],[0,0]]";
  for (const auto& [type, coordinates, cause] : std::vector<std::array<std::string, 3>>{
           {"LineString", "[[0,0],[null,1]]", "null is not a number"},
           {"LineString", "[[0,0],[1]]", "lacks y"},
           {"Polygon", '[' + shell + ",[[1,1],[2,1,null],[1,2]]]", "null"},
           {"MultiPolygon", '[' + shell + ']', "within 3 arrays, where a MultiPolygon takes 4"},
           {"MultiPolygon", "[[" + shell + "],[[0,0],[1,0],[0,1]]]", "nested"},
           {"Line", shell, "\"Line\" is no geometry type"}}) {
    std::string geometry = "\n{\"coordinates\":";
    geometry.append(coordinates).append(R"(,"type":")").append(type).append("\"}");
    write_file("a.geojson", geojson({{"null"}, {geometry}}));
    expect_refusal({"join", "a.geojson"}, {"a.geojson: line 2, column", cause});
  }
}

TEST_F(Input, EmptyGeometriesAndOtherMembersPass) {
  write_file(
      "a.geojson",
      geojson(
          {{"null", R"("coordinates":[null],"geometry":"\"[{")"},
           {R"({"type":"Polygon","coordinates":[[]]})"},
           {R"({"type":"GeometryCollection","geometries":[]})"},
           {R"({"type":"LineString","coordinates":[[0,0,1,null],[4,4e0]],"bbox":[0,0,4,4]})"}}));
  const Outcome outcome = run({"join", "a.geojson", "b.csv", "--count"});
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_TRUE(contains(outcome.err, "skipped: 3")) << outcome.err;
}

TEST_F(Input, BadCoordinatesInOtherTextFormatsAreRefused) {
  for (
      const auto& [file, text, cause] : std::vector<std::array<std::string, 3>>{
          {"a.geojsonl",
           "{\"type\":\"Point\",\"coordinates\":[1,1]}\n{\"type\":\"Point\",\"coordinates\":[1,"
           "null]}\n",
           "line 2"},
          {"a.json",
           R"({"geometryType":"esriGeometryPolyline","fieldAliases":{},"features":[{"attributes":{},"geometry":{"paths":[[[0,0],[null,1]]]}}]})",
           "null"},
          {"a.json",
           R"({"type":"Topology","arcs":[[[0,0],[null,1]]],"objects":{"a":{"type":"LineString","arcs":[0]}}})",
           "null"},
          {"a.kml", kml("0,0 n/a,1"), "n/a"},
          {"a.kml", kml("0,0 1 2,2"), "lacks y"},
          {"a.csv", "WKT\n\"LINESTRING (0 0,1 -)\"", "coordinate -"},
          {"a.csv", "WKT\n\"LINESTRING (0 0,1 1),(2 2,3 3)\"", "follows the end"}}) {
    write_file(file, text);
    expect_refusal({"join", file}, {file, cause});
  }
  write_file("a.kml", kml("\n 0,0,0\n 4, 4 \n"));
  EXPECT_EQ(succeed({"join", "a.kml", "b.csv", "--count"}), "2\n");
  write_file("a.geojson", geojson({{R"({"type":"Point","coordinates":[1,NaN]})"}}));
  expect_refusal({"visibility", "b.csv", "a.geojson"}, {"feature 0", "NaN"});
}

TEST_F(Input, XmlIsCheckedAsAParserReadsIt) {
  write_file("a.kml", "<!-- <coordinates>n/a</coordinates> -->" + kml("0,0&#10;4,4"));
  EXPECT_EQ(succeed({"join", "a.kml", "b.csv", "--count"}), "2\n");
  write_file("a.kml", kml("<![CDATA[0,0\r\n  n/a,1]]>"));
  expect_refusal({"join", "a.kml"}, {"a.kml: line 2, column 3", "n/a"});

  const auto gml = [](const std::string& positions) {
    return "<?xml version='1.0' encoding='Windows-1252'?>"
           "<FeatureCollection xmlns:gml='http://www.opengis.net/gml'><gml:featureMember><wall>"
           "<h\xf6he>\x80</h\xf6he><shape><gml:LineString><gml:posList>" +
           positions +
           "</gml:posList></gml:LineString></shape></wall></gml:featureMember></FeatureCollection>";
  };
  write_file("a.gml", gml("0 0 4 4"));
  EXPECT_EQ(succeed({"join", "a.gml", "b.csv", "--count"}), "2\n");
  write_file("a.gml", gml("0 0 4 4x"));
  expect_refusal({"join", "a.gml"}, {"a.gml: line 1", "4x"});
  ASSERT_EQ(CPLCopyFile("/vsigzip/c.gml.gz", "a.gml"), 0);
  EXPECT_TRUE(contains(run({"join", "c.gml.gz"}).err, "4x is not a number"));
}

TEST_F(Input, BadCoordinatesInAnArchiveOrBehindAVrtAreRefused) {
  write_file("a.kml", kml("0,0 n/a,1"));
  if (GDALAllRegister(); GDALGetDriverByName("LIBKML") != nullptr) {
    ASSERT_EQ(CPLCopyFile("/vsizip/a.kmz/doc.kml", "a.kml"), 0);
    expect_refusal({"join", "a.kmz"}, {"a.kmz/doc.kml: line 1", "n/a"});
  }
  write_file("a.geojson", geojson({{R"({"type":"LineString","coordinates":[[0,0],[null,1]]})"}}));
  write_file("a.vrt", vrt("a.geojson"));
  expect_refusal({"join", "a.vrt"}, {"a.geojson: line 1", "null"});
}

TEST_F(Input, CellsThatAVrtTakesAsCoordinatesAreChecked) {
  write_file("a.csv", "e,n,shape\n1,2,POINT (1 2)\n3,n/a,POINT (3 -)\n");
  for (const char* elements :
       {"<GeometryField encoding='PointFromColumns' x='e' y='n'/>",
        "<GeometryField encoding='WKT' field='shape'/>",
        "<Field name='x' src='e' type='Real'/><Field name='y' src='n' type='Real'/>"}) {
    write_file("a.vrt", vrt("a.csv", elements));
    expect_refusal({"visibility", "b.csv", "a.vrt"}, {"a.csv: row 1, column"});
  }
  write_file("a.vrt", vrt("a.csv",
                          "<SrcSQL>SELECT * FROM a WHERE e = '1'</SrcSQL>"
                          "<GeometryField encoding='PointFromColumns' x='e' y='n'/>"));
  EXPECT_EQ(succeed({"visibility", "b.csv", "a.vrt"}),
            "a,b,a_feature,a_e,a_n,a_shape,b_feature,b_e,b_n,b_shape\n");
}

TEST_F(Input, ALayerFromAPipeIsReadAndChecked) {
  const auto join_piped = [&](const std::string& text) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    EXPECT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
    close(ends[1]);
    Outcome outcome = run({"join", "/dev/fd/" + std::to_string(ends[0]), "b.csv", "--count"});
    close(ends[0]);
    return outcome;
  };
  EXPECT_EQ(join_piped(kml("0,0 4,4")).out, "2\n");
  EXPECT_TRUE(contains(join_piped(kml("0,0 n/a,4")).err, "n/a is not a number"));
}

TEST_F(Input, TruncatedLayersAreRefused) {
  for (const std::string file : {"cut.fgb", "cut.shp", "cut.geojson", "cut.gpkg"}) {
    succeed({"intersect", "b.csv", "b.csv", "-o", file});
    const auto size = std::filesystem::file_size(file);
    std::filesystem::resize_file(file, file == "cut.gpkg" ? size / 2 : size - 20);
    expect_refusal({"intersect", file, file}, {file});
  }
}

TEST_F(Input, AFlatGeobufCutBetweenFeaturesIsRefused) {
  write_file("a.csv", "x0,y0,x1,y1\n0,4,4,0\n");
  succeed({"intersect", "a.csv", "a.csv", "-o", "one.fgb"});
  succeed({"intersect", "b.csv", "b.csv", "-o", "two.fgb"});
  std::filesystem::resize_file("two.fgb", std::filesystem::file_size("one.fgb"));
  expect_refusal({"intersect", "two.fgb", "two.fgb"}, {"two.fgb"});
}

}  // namespace
}  // namespace transect::test
