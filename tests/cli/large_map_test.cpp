#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/command_fixture.hpp"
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

using LargeMap = CommandFixture;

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
