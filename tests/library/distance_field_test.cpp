#include <cmath>

#include "support/backend_test.hpp"
#include "support/refusal.hpp"

namespace transect::test {
namespace {

SUITE_IN_SETTINGS(DistanceFields, cpu_setting, twin_host, cuda_host);

TEST_P(DistanceFields, OfASquareIsItsSignedDistanceAtEachPixelsCentre) {
  PolygonBuilder block;
  block.add(rectangle({-2, -2, 2, 2}));
  const DistanceField field = distance_field(runner().context(), block, {{-4, -3, 5, 4.2}, 0.5});
  ASSERT_EQ(field.rows, 15);
  ASSERT_EQ(field.columns, 18);
  for (int row = 0; row < 15; ++row) {
    for (int column = 0; column < 18; ++column) {
      const Point<double> centre = field.transform(column, row);
      ASSERT_NEAR(centre.x, -3.75 + column / 2.0, 1e-12);
      ASSERT_NEAR(centre.y, 3.95 - row / 2.0, 1e-12);
      const double x = std::abs(centre.x) - 2;
      const double y = std::abs(centre.y) - 2;
      ASSERT_NEAR(field.values[row * 18 + column],
                  x > 0 && y > 0 ? std::hypot(x, y) : std::max(x, y), 1e-12);
    }
  }
  EXPECT_EQ(isolines(runner().context(), field.raster(), std::vector{0.0}).size(), 1);
}

TEST_P(DistanceFields, AStripHasTheWholeFieldsValuesAndItsOwnPlace) {
  const std::vector<Segment<double>> wall{{{0.1, 0.2}, {0.7, 0.3}}};
  const DistanceField whole = distance_field(runner().context(), wall, {{0, 0, 1, 1}, 0.1});
  const DistanceField strip = distance_field(runner().context(), wall, {{0, 0, 1, 1}, 0.1, 7, 5});
  EXPECT_EQ(strip.rows, 3);
  EXPECT_TRUE(std::ranges::equal(strip.values, std::span(whole.values).subspan(70)));
  EXPECT_EQ(strip.transform.y0, whole.transform(0, 7).y);
  EXPECT_TRUE(
      refuses([&] { return distance_field(runner().context(), wall, {{0, 0, 1, 1}, 0.1, 11}); },
              "10 rows"));
}

TEST_P(DistanceFields, LinesHaveNoInsideAndNoClosingEdge) {
  const std::vector<Point<double>> coords{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {9, 2}};
  const std::vector<std::int64_t> offsets{0, 4, 4, 5};
  const DistanceField field =
      distance_field(runner().context(), LinesView(coords, offsets), {{0, 1.5, 10, 2.5}, 1});
  EXPECT_TRUE(std::ranges::equal(field.values,
                                 std::vector{2.0, 2.0, 1.5, 0.5, 0.5, 1.5, 2.5, 1.5, 0.5, 0.5}));
}

TEST_P(DistanceFields, TakesTheFillRuleFromTheView) {
  PolygonBuilder nested;
  nested.add(rectangle({-4, -4, 4, 4})).add_ring(rectangle({-2, -2, 2, 2}));
  const PolygonView view = nested;
  const FieldGrid centre{{-1, -1, 1, 1}, 2};
  EXPECT_EQ(distance_field(runner().context(), view, centre).values[0], 2);
  EXPECT_EQ(distance_field(runner().context(), view.filled(Fill::non_zero), centre).values[0], -2);
  EXPECT_EQ(areas(runner().context(), view.filled(Fill::non_zero))[0], 64);
  EXPECT_EQ(areas(runner().context(), view.filled(Fill::non_zero), Fill::even_odd)[0], 48);
}

TEST_P(DistanceFields, RefusesABadGrid) {
  const std::vector<Segment<double>> none;
  const Context& context = runner().context();
  EXPECT_TRUE(refuses([&] { return distance_field(context, none, {{0, 0, 1, 1}, 0}); }, "cell"));
  EXPECT_TRUE(
      refuses([&] { return distance_field(context, none, {{0, 0, 1, NAN}, 1}); }, "bounds"));
  EXPECT_TRUE(
      refuses([&] { return distance_field(context, none, {{0, 0, 1, 1}, 1e-9}); }, "2^32 pixels"));
  const DistanceField field = distance_field(context, none, {{0, 0, 1.1, 0.1}, 0.1});
  EXPECT_EQ(field.columns, 11);
  EXPECT_EQ(field.values[10], HUGE_VAL);
}

}  // namespace
}  // namespace transect::test
