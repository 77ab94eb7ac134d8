#include "cli/command_fixture.hpp"

namespace transect::test {
namespace {

class Tables : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("area.csv", "WKT\n\"POLYGON ((0 0,4 0,4 2,0 2,0 0))\"\n");
  }

  /// The same through the text reader and through GDAL, which reads spreadsheets.
  void expect_located(std::string_view table, const std::string& expected,
                      const Arguments& options = {}) const {
    write_file("points.csv", table);
    write_file(
        "points.vrt",
        "<OGRVRTDataSource><OGRVRTLayer "
        "name='points'><SrcDataSource>points.csv</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>");
    for (const char* file : {"points.csv", "points.vrt"}) {
      Arguments arguments{"locate", "area.csv", file};
      arguments.insert(arguments.end(), options.begin(), options.end());
      EXPECT_EQ(succeed(arguments), expected) << file << '\n' << table;
    }
  }
};

TEST_F(Tables, PointsCarryTheirOtherColumnsWhateverTheCoordinatesAreCalled) {
  for (const std::string names :
       {"y,x", "lat,lon", "Latitude,Longitude", "lat,lng", "northing,easting"}) {
    expect_located("shop," + names + ",code\n=a,1,3,007\nb,3,1,\n",
                   "point,polygon,shop,code\n0,0,'=a,007\n1,-1,b,\n");
  }
}

TEST_F(Tables, AnOptionNamesTheColumns) {
  expect_located("x,y,e,n\n9,9,3,1\n", "point,polygon,x,y\n0,0,9,9\n", {"--point-columns", "E,N"});
  for (const char* file : {"points.csv", "points.vrt"}) {
    expect_refusal({"locate", "area.csv", file, "--point-columns", "e,north"}, {file, "e,north"});
  }
  expect_refusal({"locate", "area.csv", "points.csv", "--point-columns", "e"}, {"X,Y"});

  write_file("walls.csv", "x1,y1,x2,y2,name\n2,-1,2,1,\"two\nlines\"\n");
  write_file("rays.csv", "name,x0,y0,x1,y1\nshot,0,0,8,0\n");
  EXPECT_EQ(succeed({"raycast", "walls.csv", "rays.csv", "--wall-columns", "x1,y1,x2,y2"}),
            "ray,wall,t,x,y,ray_name,wall_name\n0,0,0.25,2,0,shot,\"two\nlines\"\n");
}

TEST_F(Tables, TwoSetsOfCoordinatesNeedTheOption) {
  write_file("points.csv", "lon,lat,easting,northing\n9,9,3,1\n");
  expect_refusal({"locate", "area.csv", "points.csv"}, {"both lon and easting"});
  expect_located("lon,lat,x,y\n9,9,3,1\n", "point,polygon,lon,lat\n0,0,9,9\n");
}

TEST_F(Tables, AColumnWithoutANameIsKeptUnlessEmpty) {
  write_file("points.csv", ",x,,y,\nfirst,3,,1,last\n");
  EXPECT_EQ(succeed({"locate", "area.csv", "points.csv"}),
            "point,polygon,field_1,field_5\n0,0,first,last\n");
}

TEST_F(Tables, DegreesAreNotTakenForMetres) {
  write_file("points.csv", "lon,lat\n3,1\n");
  write_file("area.prj", "EPSG:32618");
  expect_refusal({"locate", "area.csv", "points.csv"}, {"points.csv", "longitudes", "projected"});
  write_file("area.prj", "EPSG:4269");
  succeed({"locate", "area.csv", "points.csv"});
}

TEST_F(Tables, FilesBesideATableGiveItsCrsAndTypes) {
  write_file("points.csv", "x;y;n;sales;code\n3;1;07;12,5;07\n");
  write_file("points.csvt", "Real,Real,Integer,Real(8.2),String\n");
  write_file("points.prj", "EPSG:32618\n");
  const ReadLayer layer = layer_from({"locate", "area.csv", "points.csv"});
  EXPECT_EQ(layer.epsg, "32618");
  const auto& cells = layer.features.at(0).cells;
  EXPECT_EQ(cells.at("n") + ' ' + cells.at("sales") + ' ' + cells.at("code"), "7 12.5 07");
  write_file("points.csv", "x,y,n\n3,1,seven\n");
  expect_refusal({"locate", "area.csv", "points.csv"}, {"line 2", "column n"});
}

}  // namespace
}  // namespace transect::test
