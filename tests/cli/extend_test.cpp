#include <gdal_alg.h>

#include <algorithm>
#include <cmath>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

using Extend = CommandFixture;

/// What gdal_contour writes.
ReadLayer contours_by_gdal(const std::string& raster, double interval, double nodata) {
  const cli::Dataset input = cli::open_dataset(raster, GDAL_OF_RASTER);
  cli::Dataset output(
      GDALCreate(GDALGetDriverByName("FlatGeobuf"), "gdal.fgb", 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayerH layer =
      GDALDatasetCreateLayer(output.get(), "contour", nullptr, wkbLineString, nullptr);
  EXPECT_EQ(GDALContourGenerate(GDALGetRasterBand(input.get(), 1), interval, 0, 0, nullptr, 1,
                                nodata, layer, -1, -1, nullptr, nullptr),
            CE_None);
  output.reset();
  return read_back("gdal.fgb");
}

TEST_F(Extend, LinesHaveTheVerticesOfGdalsAtTheEdgesAndAtVoids) {
  // A slope without saddles, which GDAL decides by another rule. The voids meet in every way.
  constexpr int side = 12;
  std::string body;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const bool is_void = i * i % 7 == 2 || i % 31 == 0;
    body += is_void
                ? "-1 "
                : std::to_string(10.03 + 1.37 * row + 0.71 * (i % side) + std::sin(row) / 9) + ' ';
  }
  write_file("in.asc", ascii_grid(side, side, body));
  const ReadLayer ours =
      layer_from({"contour", "in.asc", "--interval", "1", "--input-nodata=-1", "--extend"});
  const ReadLayer theirs = contours_by_gdal("in.asc", 1, -1);
  ASSERT_GT(theirs.features.size(), 50);
  ASSERT_EQ(ours.features.size(), theirs.features.size());
  for (const ReadFeature& line : ours.features) {
    const auto is_near = [](Point<double> a, Point<double> b) {
      return std::hypot(a.x - b.x, a.y - b.y) < 1e-5;
    };
    EXPECT_TRUE(std::ranges::any_of(theirs.features, [&](const ReadFeature& other) {
      return std::equal(line.vertices.begin(), line.vertices.end(), other.vertices.rbegin(),
                        other.vertices.rend(), is_near);
    })) << line.wkt;
  }
}

TEST_F(Extend, OneRowOfPixelsHasBands) {
  write_file("in.asc", ascii_grid(3, 1, "1 2 5\n"));
  EXPECT_EQ(
      total_area(layer_from({"contour", "in.asc", "-p", "--interval", "2", "--extend"}).features),
      3);
}

}  // namespace
}  // namespace transect::test
