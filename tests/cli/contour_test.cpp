#include <cpl_conv.h>
#include <gdal.h>

#include <array>
#include <cmath>
#include <functional>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

using Adjustment = std::function<void(GDALDatasetH, GDALRasterBandH)>;

/// Writes in.tif, two samples wide and without a geotransform.
void write_tiff(GDALDataType type, std::vector<double> samples, const Adjustment& adjust = {}) {
  GDALAllRegister();
  const int rows = static_cast<int>(samples.size() / 2);
  GDALDatasetH dataset =
      GDALCreate(GDALGetDriverByName("GTiff"), "in.tif", 2, rows, 1, type, nullptr);
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  EXPECT_EQ(GDALRasterIO(band, GF_Write, 0, 0, 2, rows, samples.data(), 2, rows, GDT_Float64, 0, 0),
            CE_None);
  if (adjust) adjust(dataset, band);
  GDALClose(dataset);
}

void expect_vertices(const ReadFeature& line, const std::vector<Point<double>>& expected) {
  ASSERT_EQ(line.vertices.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(line.vertices[i].x, expected[i].x, 1e-5);
    EXPECT_NEAR(line.vertices[i].y, expected[i].y, 1e-5);
  }
}

class ContourCommand : public CommandFixture {
 protected:
  [[nodiscard]] std::vector<ReadFeature> contour(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"contour", "-o", "out.fgb", "--overwrite"});
    succeed(arguments);
    return read_back("out.fgb").features;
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
    write_tiff(type, {0, 200, 0, 200});
    expect_vertices(contour({"in.tif", "--levels", "50"}).at(0), {{0.75, 1.5}, {0.75, 0.5}});
  }
}

TEST_F(ContourCommand, ARotatedRasterKeepsTheHigherSideOnTheLeft) {
  write_tiff(GDT_Int16, {0, 2, 0, 2}, [](GDALDatasetH dataset, GDALRasterBandH) {
    std::array<double, 6> columns_run_north{100, 0, 2, 200, 2, 0};
    GDALSetGeoTransform(dataset, columns_run_north.data());
  });
  expect_vertices(contour({"in.tif", "--levels", "1"}).at(0), {{101, 202}, {103, 202}});
}

std::string tile_at(const std::string& x, const std::string& rest) {
  return "ncols 2\nnrows 2\nxllcorner " + x + "\nyllcorner 0\n" + rest + '\n';
}

TEST_F(ContourCommand, LinesRunOnAcrossTheTilesOfAMosaicAndStopAtGaps) {
  for (const std::string nodata : {"", "nodata_value -9\n"}) {
    for (const std::string x : {"0", "2", "7"}) {
      write_file(x + ".asc", tile_at(x, "cellsize 1\n" + nodata + "4 4\n2 2"));
    }
    const auto lines = contour({"0.asc", "7.asc", "2.asc", "--levels", "1,3"});
    ASSERT_EQ(lines.size(), 2U) << nodata;
    expect_vertices(lines[0], {{0.5, 1}, {1.5, 1}, {2.5, 1}, {3.5, 1}});
    expect_vertices(lines[1], {{7.5, 1}, {8.5, 1}});
  }
}

TEST_F(ContourCommand, AMosaicKeepsTheMasksOfItsTiles) {
  for (const double x : {0, 2}) {
    write_tiff(GDT_Int16, {4, 4, 2, 2}, [&](GDALDatasetH dataset, GDALRasterBandH band) {
      GDALSetGeoTransform(dataset, std::array<double, 6>{x, 1, 0, 2, 0, -1}.data());
      CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
      GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET);
      CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", nullptr);
      std::array<int, 4> mask{255, x == 0 ? 255 : 0, 255, 255};
      EXPECT_EQ(GDALRasterIO(GDALGetMaskBand(band), GF_Write, 0, 0, 2, 2, mask.data(), 2, 2,
                             GDT_Int32, 0, 0),
                CE_None);
    });
    if (x == 0) std::filesystem::rename("in.tif", "first.tif");
  }
  expect_vertices(contour({"first.tif", "in.tif", "--levels", "3"}).at(0),
                  {{0.5, 1}, {1.5, 1}, {2.5, 1}});
}

TEST_F(ContourCommand, ATileThatDoesNotFitTheMosaicIsRefusedByName) {
  write_file("a.asc", tile_at("0", "cellsize 1\n4 4\n2 2"));
  for (const auto& [tile, cause] :
       {std::pair(tile_at("2.5", "cellsize 1\n4 4\n2 2"), "grid"),
        {tile_at("2", "cellsize 2\n4 4\n2 2"), "grid"},
        {tile_at("2", "cellsize 1\nnodata_value 0\n4 4\n2 2"), "nodata"},
        {tile_at("2", "cellsize 1\n4 4\n2 NA"), "NA"}}) {
    write_file("b.asc", tile);
    expect_refusal({"contour", "a.asc", "b.asc", "--levels", "3"}, {"b.asc", cause});
  }
  write_tiff(GDT_Int16, {4, 4, 2, 2}, [](GDALDatasetH dataset, GDALRasterBandH) {
    GDALSetGeoTransform(dataset, std::array<double, 6>{2, 1, 0, 2, 0, -1}.data());
  });
  expect_refusal({"contour", "a.asc", "in.tif", "--levels", "3"}, {"in.tif", "type"});

  for (const char* crs : {"EPSG:32618", "EPSG:32619"}) {
    std::filesystem::rename("in.tif", "first.tif");
    write_tiff(GDT_Int16, {4, 4, 2, 2}, [&](GDALDatasetH dataset, GDALRasterBandH) {
      GDALSetGeoTransform(dataset, std::array<double, 6>{2, 1, 0, 2, 0, -1}.data());
      GDALSetProjection(dataset, crs);
    });
  }
  expect_refusal({"contour", "first.tif", "in.tif", "--levels", "3"}, {"in.tif", "CRS", "19N"});
}

TEST_F(ContourCommand, ASouthUpRasterGivesTheLineOfItsNorthUpTwin) {
  write_tiff(GDT_Int16, {0, 0, 4, 4}, [](GDALDatasetH dataset, GDALRasterBandH) {
    GDALSetGeoTransform(dataset, std::array<double, 6>{10, 1, 0, 20, 0, 1}.data());
  });
  expect_vertices(contour({"in.tif", "--levels", "3"}).at(0), {{10.5, 21.25}, {11.5, 21.25}});
}

TEST_F(ContourCommand, NoSampleLosesPrecision) {
  write_file("in.asc", ascii_grid(2, 2, "1000.00001 1000.00002\n1000.00001 1000.00002"));
  EXPECT_EQ(contour({"in.asc", "--levels", "1000.000015"}).size(), 1U);
  write_tiff(GDT_UInt32, {4000000001, 4000000003, 4000000001, 4000000003});
  EXPECT_EQ(contour({"in.tif", "--levels", "4000000002"}).size(), 1U);
}

TEST_F(ContourCommand, AWordInAnAsciiGridIsNotReadAsZero) {
  write_file("in.asc", ascii_grid(2, 2, "5 9\n5 NA"));
  expect_refusal({"contour", "in.asc", "--levels", "1"}, {"in.asc", "line 7, column 2", "NA"});
  write_file("in.asc", ascii_grid(2, 2, " 5,5\t9 \r\n5,5 9\r"));
  EXPECT_EQ(levels({"in.asc", "--levels", "5.25,6"}), std::vector<double>{6});
}

TEST_F(ContourCommand, ScaleAndOffsetApplyAfterNodata) {
  write_tiff(GDT_Int16, {0, 100, 0, 100, 0, 999}, [](GDALDatasetH, GDALRasterBandH band) {
    GDALSetRasterScale(band, 0.1);
    GDALSetRasterOffset(band, 500);
    GDALSetRasterNoDataValue(band, 999);
  });
  expect_vertices(contour({"in.tif", "--levels", "502.5"}).at(0), {{0.75, 1.5}, {0.75, 0.5}});
}

TEST_F(ContourCommand, MaskedAndNodataSamplesLeaveTheirCellsOut) {
  write_tiff(GDT_Byte, {0, 2, 0, 2, 0, 9});
  EXPECT_EQ(contour({"in.tif", "--levels", "1"}).at(0).vertices.size(), 3U);
  EXPECT_EQ(contour({"in.tif", "--levels", "1", "--input-nodata", "9"}).at(0).vertices.size(), 2U);
  write_tiff(GDT_Byte, {0, 2, 0, 2, 0, 9}, [](GDALDatasetH dataset, GDALRasterBandH band) {
    ASSERT_EQ(GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET), CE_None);
    std::array<std::uint8_t, 6> mask{255, 255, 255, 255, 255, 0};
    ASSERT_EQ(GDALRasterIO(GDALGetMaskBand(band), GF_Write, 0, 0, 2, 3, mask.data(), 2, 3, GDT_Byte,
                           0, 0),
              CE_None);
  });
  EXPECT_EQ(contour({"in.tif", "--levels", "1"}).at(0).vertices.size(), 2U);
}

TEST_F(ContourCommand, BadRastersAndOptionsAreRefused) {
  write_file("in.asc", ascii_grid(2, 2, "0 10\n0 10"));
  expect_refusal({"contour", "in.asc", "--interval", "1e-5", "-o", "out.gpkg"},
                 {"in.asc", "levels"});
  expect_refusal({"contour", "in.asc", "--exp-base", "1.0000001"}, {"100000 levels"});
  expect_refusal({"contour", "in.asc", "--interval", "0"}, {"--interval"});
  expect_refusal({"contour", "in.asc", "--levels", "1,x"}, {"--levels", "not a number"});
  expect_refusal({"contour", "in.asc", "--levels", "1", "--interval", "1"}, {"excludes"});
  expect_refusal({"contour", "in.asc"}, {"--interval"});
  expect_refusal({"contour", "in.asc", "--interval", "1", "--band", "2"}, {"no band 2"});
  expect_refusal({"contour", "absent.tif", "--interval", "1"}, {"absent.tif", "No such file"});

  write_file("cut.asc", ascii_grid(2, 3, "0 10\n0 10"));
  expect_refusal({"contour", "cut.asc", "--interval", "1", "-o", "out.gpkg"}, {"cut.asc", "rows"});
  write_tiff(GDT_Float32, std::vector<double>(20000, 1));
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
