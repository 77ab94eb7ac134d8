#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

class Mosaic : public CommandFixture {
 protected:
  [[nodiscard]] std::vector<ReadFeature> contour(Arguments arguments) const {
    arguments.insert(arguments.begin(), "contour");
    return layer_from(arguments).features;
  }
};

/// With its top left corner at (x, y).
Tiff tiff_at(double x, double y = 2, const std::vector<double>& samples = {4, 4, 2, 2}) {
  return {GDT_Int16, samples, {{x, 1, 0, y, 0, -1}}};
}

std::string tile_at(const std::string& x, const std::string& rest) {
  return "ncols 2\nnrows 2\nxllcorner " + x + "\nyllcorner 0\n" + rest + '\n';
}

TEST_F(Mosaic, LinesRunOnAcrossTheTilesOfAMosaicAndStopAtGaps) {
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

TEST_F(Mosaic, EachTileKeepsItsOwnVoidsAndScaling) {
  // Each tile's right column is void, and lies over the left column of the tile before.
  std::vector tiles{tiff_at(3, 2, {8, 9, 4, 9}), tiff_at(2, 2, {4, 9, 2, 9}),
                    tiff_at(1, 2, {4, 9, 2, 9}), tiff_at(0, 2, {4, 8, 2, 8})};
  tiles[0].scale = 0.5;
  tiles[0].nodata = 9;
  tiles[1].alpha = {255, 0, 255, 0};
  tiles[2].mask = {255, 0, 255, 0};
  tiles[3].nodata = 8;
  for (std::size_t i = 0; i < tiles.size(); ++i) write_tiff(std::to_string(i) + ".tif", tiles[i]);
  const auto lines = contour({"0.tif", "1.tif", "2.tif", "3.tif", "--levels", "3"});
  ASSERT_EQ(lines.size(), 1U);
  expect_vertices(lines[0], {{0.5, 1}, {1.5, 1}, {2.5, 1}, {3.5, 1}});
}

TEST_F(Mosaic, TheLaterOfTwoTilesCountsUnlessItIsNodata) {
  write_tiff("a.tif", tiff_at(0));
  write_tiff("b.tif", tiff_at(0, 2, {6, -1, 2, -1}));
  expect_vertices(contour({"a.tif", "b.tif", "--levels", "3", "--input-nodata", "-1"}).at(0),
                  {{0.5, 0.75}, {1.5, 1}});
}

TEST_F(Mosaic, MoreTilesThanStayOpenGiveTheBytesOfOneFile) {
  Arguments arguments{"contour", "--interval", "2", "--memory", "16K"};
  std::string whole;
  for (int i = 0; i < 140; ++i) {
    const std::string samples = std::to_string(i % 7) + " 3\n1 " + std::to_string(i % 5) + '\n';
    whole += samples;
    arguments.push_back(std::to_string(i) + ".asc");
    write_file(arguments.back(), "ncols 2\nnrows 2\nxllcorner 0\nyllcorner " +
                                     std::to_string(278 - 2 * i) + "\ncellsize 1\n" + samples);
  }
  write_file("whole.asc", ascii_grid(2, 280, whole));
  const std::string expected = succeed({"contour", "--interval", "2", "whole.asc"});
  EXPECT_GT(expected.size(), 10'000U);
  EXPECT_TRUE(succeed(arguments) == expected);
}

TEST_F(Mosaic, ATileThatDoesNotFitIsRefusedByName) {
  write_file("a.asc", tile_at("0", "cellsize 1\n4 4\n2 2"));
  for (const auto& [tile, cause] : {std::pair(tile_at("2.5", "cellsize 1\n4 4\n2 2"), "grid"),
                                    {tile_at("2", "cellsize 2\n4 4\n2 2"), "grid"},
                                    {tile_at("1e10", "cellsize 1\n4 4\n2 2"), "2^27"},
                                    {tile_at("2", "cellsize 1\n4 4\n2 NA"), "NA"},
                                    {tile_at("2", "cellsize 1\n4 4"), "rows"}}) {
    write_file("b.asc", tile);
    expect_refusal({"contour", "a.asc", "b.asc", "--levels", "3"}, {"b.asc", cause});
  }
  Tiff tile = tiff_at(2);
  tile.crs = "EPSG:32618";
  write_tiff("18.tif", tile);
  tile.crs = "EPSG:32619";
  write_tiff("19.tif", tile);
  write_tiff("none.tif", tiff_at(0));
  expect_refusal({"contour", "a.asc", "18.tif", "--levels", "3"}, {"18.tif", "type"});
  expect_refusal({"contour", "none.tif", "18.tif", "19.tif", "--levels", "3"},
                 {"19.tif", "CRS", "19N", "18.tif"});
}

}  // namespace
}  // namespace transect::test
