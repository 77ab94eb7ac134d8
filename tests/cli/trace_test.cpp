#include <cmath>
#include <map>
#include <numbers>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"

namespace transect::test {
namespace {

class TraceCommand : public CommandFixture {
 protected:
  [[nodiscard]] std::vector<ReadFeature> trace(Arguments arguments) const {
    arguments.insert(arguments.begin(), "trace");
    std::vector<ReadFeature> features = layer_from(arguments).features;
    for (const ReadFeature& polygon : features) EXPECT_TRUE(polygon.valid);
    return features;
  }
};

TEST_F(TraceCommand, RefiningGivesTheAreasThatNapeDoes) {
  for (const auto& [refine, disc, wedge] :
       {std::tuple("0", 43'650.0, 67'500.0), std::tuple("1", 44'612.5, 65'625.0),
        std::tuple("2", 45'028.1, 62'968.8), std::tuple("4", 45'189.3, 60'732.4)}) {
    const auto area = [&, steps = refine](const char* expression, const char* cell) {
      return total_area(
          trace({expression, "--bounds", "0,0,400,300", "--cell", cell, "--refine", steps}));
    };
    EXPECT_NEAR(area("if(hypot(x-200, y-150) < 120, -1, 1)", "10"), disc, 0.1);
    EXPECT_NEAR(area("if(abs(x-200) <= 200*y/300, -1, 1)", "100"), wedge, 0.1);
  }
}

TEST_F(TraceCommand, SubdividingGivesTheBoundaryOfTheFineGrid) {
  const auto area = [&](const char* cell, const char* subdivide) {
    return total_area(trace({"abs(hypot(x, y) - 5) - 2", "--bounds", "-8,-8,8,8", "--cell", cell,
                             "--subdivide", subdivide}));
  };
  EXPECT_NEAR(area("2,1", "4"), 40 * std::numbers::pi, 0.01);
  EXPECT_NEAR(area("2,1", "4"), area("0.125,0.0625", "0"), 1e-9);
}

TEST_F(TraceCommand, TilesAreNumberedFromTheLowCorner) {
  std::map<std::pair<double, double>, double> areas;
  for (const ReadFeature& polygon :
       trace({"y - 5.5", "--bounds", "-1,0,6,20", "--cell", "2,1", "--tile", "3"})) {
    areas[{polygon.number("tile_x"), polygon.number("tile_y")}] +=
        std::round(10 * polygon.area) / 10;
  }
  EXPECT_EQ(areas, (decltype(areas){{{0, 0}, 18}, {{1, 0}, 3}, {{0, 1}, 15}, {{1, 1}, 2.5}}));
}

TEST_F(TraceCommand, AnExpressionMayStartWithAMinusSign) {
  for (const char* expression : {"-x + 1.5", "-hypot(x, 0) + 1.5", "-1*x + 1.5", "- x + 1.5"}) {
    EXPECT_NEAR(total_area(trace({expression, "--bounds", "0,0,4,1", "--cell", "1"})), 2.5, 1e-5);
  }
}

TEST_F(TraceCommand, NanIsOutsideAndAnEmptyRegionGetsANotice) {
  const Outcome outcome =
      run({"trace", "min(sqrt(-1 - x), -1)", "--bounds", "0,0,4,4", "--cell", "1"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "WKT\n");
  EXPECT_TRUE(contains(outcome.err, "no polygons")) << outcome.err;
}

TEST_F(TraceCommand, APictureIsTitledWithTheExpression) {
  succeed({"trace", "if(x < y, -1, 1)", "--bounds", "0,0,4,4", "--cell", "1", "-o", "out.svg"});
  const std::string picture = read_file("out.svg");
  EXPECT_TRUE(contains(picture, "<title>if(x &lt; y, -1, 1)</title>"));
  EXPECT_TRUE(contains(picture, "<path"));
}

TEST_F(TraceCommand, BadExpressionsAndGridsAreRefused) {
  const auto expect = [&](const char* expression, const char* bounds, const char* cell,
                          const char* words) {
    expect_refusal({"trace", expression, "--bounds", bounds, "--cell", cell, "-o", "out.gpkg"},
                   {words});
  };
  expect("x + * y", "0,0,1,1", "1", "expression, column 5");
  expect("x", "0,0,1", "1", "4 numbers");
  expect("x", "0,0,1,1", "1,1,1", "--cell");
  expect("x", "0,0,1,1", "0", "cell");
  expect("x", "1,0,0,1", "1", "bounds");
  expect_refusal({"trace", "x", "--cell", "1"}, {"--bounds"});
  expect_refusal({"trace", "x", "--bounds", "0,0,1,1", "--cell", "1", "--refine", "-1"},
                 {"refine"});
}

}  // namespace
}  // namespace transect::test
