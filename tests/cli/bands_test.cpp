#include <cmath>
#include <map>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

using Areas = std::map<std::pair<double, double>, double>;

class BandsCommand : public CommandFixture {
 protected:
  [[nodiscard]] std::vector<ReadFeature> polygons(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"contour", "--polygonize"});
    std::vector<ReadFeature> features = layer_from(arguments, "out.gpkg").features;
    for (const ReadFeature& polygon : features) EXPECT_TRUE(polygon.valid);
    return features;
  }

  void expect_areas(const Arguments& arguments, const Areas& expected) const {
    Areas found;
    for (const ReadFeature& polygon : polygons(arguments)) {
      found[{polygon.number("low"), polygon.number("high")}] += polygon.area;
    }
    ASSERT_EQ(found.size(), expected.size()) << testing::PrintToString(found);
    for (const auto& [band, area] : expected) EXPECT_NEAR(found[band], area, 1e-5) << band.first;
  }
};

TEST_F(BandsCommand, AnIntervalOrABaseCoversTheRangeAndAListOnlyWhatLiesBetween) {
  write_file("in.asc", ascii_grid(2, 2, "-5 15\n-5 15"));
  expect_areas({"in.asc", "--interval", "10"},
               {{{-10, 0}, 0.25}, {{0, 10}, 0.5}, {{10, 20}, 0.25}});
  expect_areas({"in.asc", "--exp-base", "6"}, {{{-5, 1}, 0.3}, {{1, 6}, 0.25}, {{6, 36}, 0.45}});
  expect_areas({"in.asc", "--levels", "5,0"}, {{{0, 5}, 0.25}});
  expect_areas({"in.asc", "--levels", "-inf,0,inf"},
               {{{-INFINITY, 0}, 0.25}, {{0, INFINITY}, 0.75}});
  write_file("high.asc", ascii_grid(2, 2, "500 1500\n500 1500"));
  expect_areas({"high.asc", "--exp-base", "10"}, {{{100, 1000}, 0.5}, {{1000, 10000}, 0.5}});
}

TEST_F(BandsCommand, EveryFormatKeepsTheHolesAndTheNames) {
  write_file("in.asc", ascii_grid(3, 3, "0 0 0\n0 4 0\n0 0 0"));
  const Arguments command{"contour",    "in.asc", "--polygonize", "--levels", "0,2",
                          "--min-name", "from",   "--max-name",   "to",       "-o"};
  const auto write = [&](const std::string& file) {
    Arguments arguments = command;
    arguments.push_back(file);
    succeed(arguments);
  };
  for (const std::string file : {"out.csv", "out.gpkg", "out.fgb", "out.geojson"}) {
    write(file);
    const ReadFeature polygon = read_back(file).features.at(0);
    EXPECT_EQ(polygon.number("from"), 0);
    EXPECT_EQ(polygon.number("to"), 2);
    EXPECT_NEAR(polygon.area, 3.5, 1e-5) << file;
  }
  write("out.svg");
  EXPECT_TRUE(contains(read_file("out.svg"), "from=0, to=2"));
}

TEST_F(BandsCommand, OptionsThatDoNotFitAreRefused) {
  write_file("in.asc", ascii_grid(2, 2, "0 10\n0 10"));
  expect_refusal({"contour", "in.asc", "--polygonize", "--levels", "5,5"}, {"needs two"});
  expect_refusal({"contour", "in.asc", "--polygonize", "--levels", "5,nan"}, {"nan"});
  expect_refusal({"contour", "in.asc", "--levels", "5,inf"}, {"finite"});
  expect_refusal({"contour", "in.asc", "--interval", "5", "--min-name", "a"}, {"--polygonize"});
  expect_refusal({"contour", "in.asc", "--interval", "5", "--polygonize", "--3d"}, {"--3d"});
  expect_refusal({"contour", "in.asc", "--interval", "5", "--polygonize", "--min-name", "high"},
                 {"must differ"});
  const Outcome outcome = run({"contour", "in.asc", "--polygonize", "--levels", "20,30"});
  EXPECT_EQ(outcome.out, "low,high,WKT\n");
  EXPECT_TRUE(contains(outcome.err, "from 0 to 10")) << outcome.err;
}

TEST_F(BandsCommand, AwkwardSmallRastersGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  const std::string folder = shared_path("cases/rasters/");
  EXPECT_EQ(polygons({folder + "flat.asc", "--interval", "1"}).size(), 1U);
  expect_areas({folder + "flat.asc", "--interval", "1"}, {{{7, 8}, 6}});
  expect_areas({folder + "checkerboard.asc", "--levels", "0,1,2"}, {{{0, 1}, 16}});
  EXPECT_NEAR(total_area(polygons({folder + "ridge-at-level.asc", "--interval", "5"})), 20, 1e-9);
  EXPECT_NEAR(total_area(polygons({folder + "voids-meet-at-a-corner.asc", "--interval", "2"})), 28,
              1e-9);
  EXPECT_NEAR(total_area(polygons({folder + "rounded-nodata.asc", "--interval", "0.5"})), 5, 1e-9);

  const Outcome one_row =
      run({"contour", folder + "one-row.asc", "--polygonize", "--interval", "1"});
  EXPECT_EQ(one_row.out, "low,high,WKT\n");
  EXPECT_TRUE(contains(one_row.err, "one row")) << one_row.err;
  expect_refusal({"contour", folder + "undeclared-nodata.asc", "--polygonize", "--interval", "0.5"},
                 {"--input-nodata -3.4028234663852886e+38"});
}

TEST_F(BandsCommand, RealTilesGiveTheirKnownAreas) {
  REQUIRE_SHARED_DATA();
  constexpr double cells_per_square_degree = 1200 * 1200;
  for (const auto& [tile, band, all] : {std::tuple("N44W072.hgt", 631'996.45, 1'440'000.0),
                                        std::tuple("N22W160.hgt", 29'316.04, 1'433'607.0)}) {
    const std::string path = shared_path("data/rasters") / tile;
    EXPECT_NEAR(
        total_area(polygons({path, "--levels", "500.3,1000.3"})) * cells_per_square_degree / band,
        1, 1e-6);
    EXPECT_NEAR(total_area(polygons({path, "--interval", "100"})) * cells_per_square_degree / all,
                1, 1e-6);
  }
}

}  // namespace
}  // namespace transect::test
