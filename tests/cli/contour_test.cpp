#include <cmath>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

class ContourCommand : public CommandFixture {
 protected:
  [[nodiscard]] std::vector<ReadFeature> contour(Arguments arguments) const {
    arguments.insert(arguments.begin(), "contour");
    return layer_from(arguments).features;
  }

  [[nodiscard]] std::vector<double> levels(const Arguments& arguments) const {
    std::vector<double> found;
    for (const ReadFeature& line : contour(arguments)) found.push_back(line.number("level"));
    return found;
  }

  void expect_no_lines(const Arguments& arguments, std::string_view notice) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "level,WKT\n");
    EXPECT_TRUE(contains(outcome.err, notice)) << outcome.err;
  }
};

TEST_F(ContourCommand, LevelsComeFromAnIntervalAListOrABase) {
  write_file("in.asc", ascii_grid(2, 2, "-25 25\n-25 25"));
  EXPECT_EQ(levels({"in.asc", "--interval", "20"}), (std::vector<double>{-20, 0, 20}));
  EXPECT_EQ(levels({"in.asc", "--interval", "20", "--offset", "-9"}),
            (std::vector<double>{-9, 11}));
  EXPECT_EQ(levels({"--levels", "-3.5,99,2", "in.asc"}), (std::vector<double>{-3.5, 2}));
  EXPECT_EQ(levels({"in.asc", "--exp-base", "3"}), (std::vector<double>{1, 3, 9}));
}

TEST_F(ContourCommand, ListedLevelsJoinThoseOfAnInterval) {
  write_file("in.asc", ascii_grid(2, 2, "-25 25\n-25 25"));
  EXPECT_EQ(levels({"in.asc", "--interval", "20", "--levels", "5,0,99"}),
            (std::vector<double>{-20, 0, 5, 20}));
  std::vector<double> lows;
  for (const ReadFeature& band : contour({"in.asc", "-p", "--interval", "20", "--levels", "5"})) {
    lows.push_back(band.number("low"));
  }
  EXPECT_EQ(lows, (std::vector<double>{-40, -20, 0, 5, 20}));
}

TEST_F(ContourCommand, GdalContoursOptionsMeanTheSame) {
  write_file("in.asc", ascii_grid(3, 2, "NODATA_value 25\n-25 25 7\n-25 25 7"));
  EXPECT_EQ(succeed({"contour", "-b", "1", "-snodata", "7", "-i", "20", "-off", "-9", "-a", "z",
                     "-3d", "-f", "CSV", "-fl", "-2", "3.5", "in.asc"}),
            succeed({"contour", "in.asc", "--input-nodata", "7", "--interval", "20", "--offset",
                     "-9", "--elevation-name", "z", "--3d", "--levels", "-2,3.5"}));
  EXPECT_TRUE(succeed({"contour", "in.asc", "-p", "-amin", "a", "-amax", "b", "-inodata", "-fl",
                       "-inf", "0"})
                  .starts_with("a,b,WKT\n-inf,0,"));
  EXPECT_EQ(levels({"in.asc", "-e", "5", "-snodata", "7", "-lco", "SPATIAL_INDEX=NO"}),
            (std::vector<double>{1, 5, 25}));
}

TEST_F(ContourCommand, TheLevelCanBeRenamedAndMadeTheHeight) {
  write_file("in.asc", ascii_grid(2, 2, "0 10\n0 10"));
  for (const std::string file : {"out.csv", "out.gpkg"}) {
    succeed({"contour", "in.asc", "--levels", "5", "--3d", "--elevation-name", "elev", "-o", file});
    const ReadFeature line = read_back(file).features.at(0);
    EXPECT_EQ(line.number("elev"), 5);
    EXPECT_EQ(line.wkt, "LINESTRING Z (1.0 1.5 5,1.0 0.5 5)");
  }
}

TEST_F(ContourCommand, SamplesOfEveryTypeLieAtPixelCentres) {
  for (const GDALDataType type :
       {GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Int32, GDT_UInt32, GDT_Float32, GDT_Float64}) {
    write_tiff("in.tif", {type, {0, 200, 0, 200}});
    expect_vertices(contour({"in.tif", "--levels", "50"}).at(0), {{0.75, 1.5}, {0.75, 0.5}});
  }
}

TEST_F(ContourCommand, ARotatedRasterKeepsTheHigherSideOnTheLeft) {
  const std::array<double, 6> columns_run_north{100, 0, 2, 200, 2, 0};
  write_tiff("in.tif", {GDT_Int16, {0, 2, 0, 2}, columns_run_north});
  expect_vertices(contour({"in.tif", "--levels", "1"}).at(0), {{101, 202}, {103, 202}});
}

TEST_F(ContourCommand, ASouthUpRasterGivesTheLineOfItsNorthUpTwin) {
  write_tiff("in.tif", {GDT_Int16, {0, 0, 4, 4}, {{10, 1, 0, 20, 0, 1}}});
  expect_vertices(contour({"in.tif", "--levels", "3"}).at(0), {{10.5, 21.25}, {11.5, 21.25}});
}

TEST_F(ContourCommand, NoSampleLosesPrecision) {
  write_file("in.asc", ascii_grid(2, 2, "1000.00001 1000.00002\n1000.00001 1000.00002"));
  EXPECT_EQ(contour({"in.asc", "--levels", "1000.000015"}).size(), 1U);
  write_tiff("in.tif", {GDT_UInt32, {4000000001, 4000000003, 4000000001, 4000000003}});
  EXPECT_EQ(contour({"in.tif", "--levels", "4000000002"}).size(), 1U);
}

TEST_F(ContourCommand, AWordInAnAsciiGridIsNotReadAsZero) {
  write_file("in.asc", ascii_grid(2, 2, "5 9\n5 NA"));
  expect_refusal({"contour", "in.asc", "--levels", "1"}, {"in.asc", "line 7, column 2", "NA"});
  write_file("in.asc", ascii_grid(2, 2, " 5,5\t9 \r\n5,5 9\r"));
  EXPECT_EQ(levels({"in.asc", "--levels", "5.25,6"}), std::vector<double>{6});
}

TEST_F(ContourCommand, ScaleAndOffsetApplyAfterNodata) {
  write_tiff("in.tif", {.type = GDT_Int16,
                        .samples = {0, 100, 0, 100, 0, 999},
                        .nodata = 999,
                        .scale = 0.1,
                        .offset = 500});
  expect_vertices(contour({"in.tif", "--levels", "502.5"}).at(0), {{0.75, 1.5}, {0.75, 0.5}});
}

TEST_F(ContourCommand, MaskedAndNodataSamplesLeaveTheirCellsOut) {
  write_tiff("in.tif", {GDT_Byte, {0, 2, 0, 2, 0, 9}});
  EXPECT_EQ(contour({"in.tif", "--levels", "1"}).at(0).vertices.size(), 3U);
  EXPECT_EQ(contour({"in.tif", "--levels", "1", "--input-nodata", "9"}).at(0).vertices.size(), 2U);
  write_tiff(
      "in.tif",
      {.type = GDT_Byte, .samples = {0, 2, 0, 2, 0, 9}, .mask = {255, 255, 255, 255, 255, 0}});
  EXPECT_EQ(contour({"in.tif", "--levels", "1"}).at(0).vertices.size(), 2U);
}

TEST_F(ContourCommand, AnAlphaBandOfAnyTypeLeavesCellsOutBesideNodata) {
  for (const GDALDataType type : {GDT_Int16, GDT_Float32}) {
    write_tiff("in.tif", {.type = type,
                          .samples = {7, 2, 0, 2, 0, 2, 0, 9},
                          .nodata = 7,
                          .alpha = {255, 255, 255, 255, 255, 255, 255, 0}});
    expect_vertices(contour({"in.tif", "--levels", "1"}).at(0), {{1, 2.5}, {1, 1.5}});
  }
}

TEST_F(ContourCommand, BadRastersAndOptionsAreRefused) {
  write_file("in.asc", ascii_grid(2, 2, "0 10\n0 10"));
  expect_refusal({"contour", "in.asc", "--interval", "1e-5", "-o", "out.gpkg"},
                 {"in.asc", "levels"});
  expect_refusal({"contour", "in.asc", "--exp-base", "1.0000001"}, {"100000 levels"});
  expect_refusal({"contour", "in.asc", "--interval", "0"}, {"--interval"});
  expect_refusal({"contour", "in.asc", "--levels", "1,x"}, {"--levels", "not a number"});
  expect_refusal({"contour", "in.asc", "--exp-base", "2", "--interval", "1"}, {"excludes"});
  expect_refusal({"contour", "in.asc"}, {"--interval"});
  expect_refusal({"contour", "in.asc", "--interval", "1", "--band", "2"}, {"no band 2"});
  expect_refusal({"contour", "absent.tif", "--interval", "1"}, {"absent.tif", "No such file"});

  write_file("cut.hdr", "ENVI\nsamples = 2\nlines = 2\nbands = 1\ndata type = 1\n");
  write_file("cut.raw", "abcd");
  EXPECT_EQ(levels({"cut.raw", "--levels", "98.5"}), std::vector{98.5});
  write_file("cut.raw", "abc");
  expect_refusal({"contour", "cut.raw", "--interval", "1"}, {"cut.raw", "last row"});
  write_file("cut.asc", ascii_grid(2, 3, "0 10\n0 10"));
  expect_refusal({"contour", "cut.asc", "--interval", "1", "-o", "out.gpkg"}, {"cut.asc", "rows"});
  write_tiff("in.tif", {GDT_Float32, std::vector<double>(20000, 1)});
  std::filesystem::resize_file("in.tif", 40000);
  expect_refusal({"contour", "in.tif", "--interval", "1", "-o", "out.gpkg"}, {"in.tif", "rows"});
}

TEST_F(ContourCommand, AwkwardSmallRastersGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  const std::string folder = shared_path("cases/rasters/");
  expect_no_lines({"contour", folder + "checkerboard.asc", "--levels", "1"}, "dot");
  expect_no_lines({"contour", folder + "flat.asc", "--interval", "1"}, "is flat");
  expect_no_lines({"contour", folder + "one-row.asc", "--interval", "1"}, "one row");

  const auto ridge = contour({folder + "ridge-at-level.asc", "--levels", "5"});
  ASSERT_EQ(ridge.size(), 1U);
  EXPECT_EQ(ridge[0].vertices.front(), ridge[0].vertices.back());

  write_file("clean.asc",
             ascii_grid(4, 3, "NODATA_value -9\n1.5 2.5 3.5 4.5\n2.5 3.5 4.5 5.5\n3.5 4.5 5.5 -9"));
  EXPECT_EQ(succeed({"contour", folder + "rounded-nodata.asc", "--interval", "0.5"}),
            succeed({"contour", "clean.asc", "--interval", "0.5"}));

  const std::string undeclared = folder + "undeclared-nodata.asc";
  const std::string extreme = "-3.4028234663852886e+38";
  expect_refusal({"contour", undeclared, "--interval", "0.5"}, {"--input-nodata " + extreme});
  expect_no_lines({"contour", undeclared, "--interval", "0.5", "--input-nodata", extreme},
                  "no lines");
}

TEST_F(ContourCommand, ARealTileGivesItsKnownLines) {
  REQUIRE_SHARED_DATA();
  succeed({"contour", shared_path("data/rasters/N44W072.hgt"), "--interval", "20", "--offset",
           "0.3", "-o", "contours.gpkg"});
  const ReadLayer layer = read_back("contours.gpkg");
  EXPECT_EQ(layer.epsg, "4326");
  EXPECT_EQ(layer.features.size(), 8790U);
  double degrees = 0;
  for (const ReadFeature& line : layer.features) {
    for (std::size_t i = 1; i < line.vertices.size(); ++i) {
      degrees += std::hypot(line.vertices[i].x - line.vertices[i - 1].x,
                            line.vertices[i].y - line.vertices[i - 1].y);
    }
  }
  constexpr double cells_per_degree = 1200;
  EXPECT_NEAR(degrees * cells_per_degree / 909291.39, 1, 1e-6);
}

}  // namespace
}  // namespace transect::test
