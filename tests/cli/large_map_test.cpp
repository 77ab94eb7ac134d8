#include <cpl_string.h>
#include <fcntl.h>
#include <gdal_utils.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/input/tile_rows.hpp"
#include "transect/functions.hpp"

namespace transect::test {
namespace {

/// Writes in.pgm, an 8-bit image of hills that are about `width` samples across.
void write_hills(int columns, int rows, double width) {
  std::string image = "P5\n" + std::to_string(columns) + ' ' + std::to_string(rows) + "\n255\n";
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const double height = 128 + 127 * math::noise(column / width, row / width);
      image += static_cast<char>(static_cast<unsigned char>(height));
    }
  }
  write_file("in.pgm", image);
}

/// Copies in.pgm, as gdal_translate does with these arguments.
void translate(const char* file, const std::string& arguments) {
  const cli::Dataset source = cli::open_dataset("in.pgm", GDAL_OF_RASTER);
  CPLStringList words(CSLTokenizeString(arguments.c_str()));
  const cli::Handle<GDALTranslateOptions*, GDALTranslateOptionsFree> options(
      GDALTranslateOptionsNew(words.List(), nullptr));
  EXPECT_NE(cli::Dataset(GDALTranslate(file, source.get(), options.get(), nullptr)), nullptr);
}

using LargeMap = CommandFixture;

TEST_F(LargeMap, EachTileIsDecodedOnceHoweverFewRowsAreAskedFor) {
  constexpr int columns = 100;
  constexpr int rows = 40;
  constexpr int side = 16;
  std::vector<int> expected(std::size_t{columns} * rows);
  std::iota(expected.begin(), expected.end(), 0);
  for (const int step : {1, 5, side, 23, rows}) {
    std::map<std::pair<int, int>, int> decodings;
    const auto decode = [&](const cli::Window& window, void* samples) {
      std::set<std::pair<int, int>> tiles;
      auto* sample = static_cast<int*>(samples);
      for (int row = window.row; row < window.row + window.rows; ++row) {
        for (int column = window.column; column < window.column + window.columns; ++column) {
          *sample++ = row * columns + column;
          tiles.emplace(row / side, column / side);
        }
      }
      for (const auto& tile : tiles) ++decodings[tile];
    };
    cli::TileRows tiled({columns, rows, {side, side}, sizeof(int), sizeof(int)}, decode, 3000, ".");
    std::vector<int> found(expected.size());
    for (int row = 0; row < rows; row += step) {
      tiled.read(row, std::min(step, rows - row), &found[row * columns]);
    }
    EXPECT_EQ(found, expected) << step;
    for (const auto& [tile, count] : decodings) EXPECT_EQ(count, 1) << step;
  }
}

TEST_F(LargeMap, RowsOfTilesBeyondTheCacheGiveTheSameBytes) {
  write_hills(3000, 300, 200);
  const std::string tiled = "-co TILED=YES -co COMPRESS=DEFLATE -a_scale 2 -a_nodata 130 ";
  translate("whole.tif", tiled + "-a_ullr 0 300 3000 0");
  translate("west.tif", tiled + "-a_ullr 0 300 1400 0 -srcwin 0 0 1400 300");
  translate("north.tif", tiled + "-a_ullr 1400 300 3000 200 -srcwin 1400 0 1600 100");
  translate("south.tif", tiled + "-a_ullr 1400 200 3000 0 -srcwin 1400 100 1600 200");
  const std::string whole = succeed({"contour", "whole.tif", "-i", "99"});
  EXPECT_GT(whole.size(), 10'000U);
  EXPECT_TRUE(succeed({"contour", "whole.tif", "-i", "99", "--memory", "2M"}) == whole);
  EXPECT_TRUE(succeed({"contour", "west.tif", "north.tif", "south.tif", "-i", "99", "--memory",
                       "2M"}) == whole);
}

TEST_F(LargeMap, ASmallBudgetGivesTheSameBytes) {
  write_hills(300, 4000, 40);
  for (const Arguments& work : {Arguments{}, Arguments{"--polygonize"}}) {
    Arguments arguments{"contour", "in.pgm", "--interval", "32"};
    arguments.insert(arguments.end(), work.begin(), work.end());
    const std::string whole = succeed(arguments);
    arguments.insert(arguments.end(), {"--memory", "2M", "--overwrite", "-o", "out.csv"});
    succeed(arguments);
    EXPECT_GT(whole.size(), std::size_t{2} << 20);
    EXPECT_TRUE(read_file("out.csv") == whole);
    EXPECT_EQ(folder_listing(), (std::set<std::string>{"in.pgm", "out.csv"}));
  }
}

TEST_F(LargeMap, ABudgetTooSmallForAFewRowsIsRefused) {
  write_file("in.vrt",
             "<VRTDataset rasterXSize='1000000' rasterYSize='1000000'>"
             "<VRTRasterBand dataType='Float32'/></VRTDataset>");
  expect_refusal({"contour", "in.vrt", "--interval", "1", "--memory", "2M"},
                 {"in.vrt", "--memory"});
}

TEST_F(LargeMap, AFaultInTheMiddleOfReadingOrWritingLeavesNoFile) {
  write_hills(300, 4000, 40);
  const Arguments arguments{"contour",  "in.pgm", "--levels", "128",
                            "--memory", "2M",     "-o",       "out.gpkg"};
  expect_refusal(arguments, {"out.gpkg", "cannot write"}, {.largest_file = 1'500'000});
  std::filesystem::resize_file("in.pgm", 300 * 3000);
  expect_refusal(arguments, {"in.pgm", "rows"});
}

TEST_F(LargeMap, AnIndexThatOnlyFitsInMemoryCountsAgainstTheBudget) {
  write_hills(300, 1000, 4);
  Arguments arguments{"contour", "in.pgm", "--levels", "150",   "--memory",
                      "2M",      "-o",     "out.fgb",  "--lco", "SPATIAL_INDEX=YES"};
  expect_refusal(arguments, {"out.fgb", "index", "--memory"});
  arguments.back() = "SPATIAL_INDEX=NO";
  succeed(arguments);
}

TEST_F(LargeMap, ProgressOnATerminalRisesThroughBothPasses) {
  write_hills(300, 4000, 40);
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const Outcome outcome =
      run({"contour", "in.pgm", "--interval", "64", "--memory", "2M", "-o", "out.csv"},
          {.standard_error = ptsname(terminal)});
  EXPECT_EQ(outcome.status, 0);
  std::string shown;
  for (char c = 0; read(terminal, &c, 1) == 1;) shown += c;
  close(terminal);

  std::vector<int> percentages;
  for (std::size_t at = 0; (at = shown.find(' ', at)) != std::string::npos;) {
    percentages.push_back(std::stoi(shown.substr(++at)));
  }
  ASSERT_GT(percentages.size(), 5U) << shown;
  EXPECT_TRUE(std::ranges::is_sorted(percentages)) << shown;
  EXPECT_LE(percentages.front(), 15);
  EXPECT_GE(percentages.back(), 95);
}

}  // namespace
}  // namespace transect::test
