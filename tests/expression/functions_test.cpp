#include "transect/functions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "expression/awkward_points.hpp"

namespace transect::test {
namespace {

double ulps(double value, long double truth) {
  const int exponent = std::max(std::ilogb(truth), -1022);
  return static_cast<double>(std::fabs(value - truth) / std::ldexp(1.0L, exponent - 52));
}

long double wide(double x) { return x; }

TEST(Functions, SineAndCosineAreAccurateUpToTheirLimit) {
  Random random(1);
  double worst = 0;
  for (int i = 0; i < 400'000; ++i) {
    double x = std::ldexp(random.real(-1, 1), random.integer(-8, 47));
    // Next to a zero of either, nearly all the argument's digits cancel.
    if (i % 4 == 0)
      x = static_cast<double>(std::trunc(x / 2) * std::numbers::pi_v<long double> / 2);
    if (x == 0) continue;
    worst = std::max(
        {worst, ulps(math::sin(x), std::sin(wide(x))), ulps(math::cos(x), std::cos(wide(x)))});
  }
  EXPECT_LT(worst, 2);
  EXPECT_EQ(math::sin(0), 0);
  EXPECT_EQ(math::sin(1e-300), 1e-300);
  EXPECT_EQ(math::sin(math::pi / 2), 1);
  EXPECT_EQ(math::cos(math::pi), -1);
  for (const double x : {0x1.0000000000001p47, -1e300, infinity, not_a_number}) {
    EXPECT_TRUE(std::isnan(math::sin(x)) && std::isnan(math::cos(x))) << x;
  }
}

TEST(Functions, ExpIsAccurateFromUnderflowToOverflow) {
  Random random(2);
  double worst = 0;
  for (int i = 0; i < 400'000; ++i) {
    const double x = i % 2 == 0 ? random.real(-745, 709.78) : random.real(-1, 1);
    worst = std::max(worst, ulps(math::exp(x), std::exp(wide(x))));
  }
  EXPECT_LT(worst, 1);
  EXPECT_EQ(math::exp(0), 1);
  for (const double x : {746.0, 1e300, infinity}) {
    EXPECT_EQ(math::exp(x), infinity);
    EXPECT_EQ(math::exp(-x), 0);
  }
  EXPECT_TRUE(std::isnan(math::exp(not_a_number)));
}

TEST(Functions, HypotNeitherOverflowsNorUnderflows) {
  Random random(3);
  double worst = 0;
  for (int i = 0; i < 400'000; ++i) {
    const int exponent = random.integer(-1070, 1023);
    const double x = std::ldexp(random.real(0.5, 1), exponent);
    const double y = std::ldexp(random.real(-1, 1), exponent - random.integer(0, 3));
    worst = std::max(worst, ulps(math::hypot(x, y), std::hypot(wide(x), wide(y))));
  }
  EXPECT_LT(worst, 1.5);
  EXPECT_EQ(math::hypot(-72, 96), 120);
  EXPECT_EQ(math::hypot(0, 0), 0);
  EXPECT_EQ(math::hypot(1, -infinity), infinity);
  EXPECT_TRUE(std::isnan(math::hypot(infinity, not_a_number)));
}

TEST(Functions, MinAndMaxKeepANanOnEitherSide) {
  EXPECT_EQ(math::min(2, -3), -3);
  EXPECT_EQ(math::max(2, -3), 2);
  for (const auto& [a, b] : {std::pair(1.0, not_a_number), std::pair(not_a_number, 1.0)}) {
    EXPECT_TRUE(std::isnan(math::min(a, b)) && std::isnan(math::max(a, b)));
  }
}

TEST(Functions, NoiseIsBoundedSmoothAndUnrelatedBetweenSeeds) {
  Random random(4);
  constexpr int count = 100'000;
  double sum = 0;
  double squares = 0;
  double across_seeds = 0;
  for (int i = 0; i < count; ++i) {
    const double x = random.real(-500, 500);
    const double y = random.real(-500, 500);
    const double value = math::noise(x, y, 1);
    ASSERT_LE(std::fabs(value), 1);
    ASSERT_NEAR(math::noise(std::floor(x) - 1e-9, y), math::noise(std::floor(x), y), 1e-8);
    ASSERT_NEAR(math::noise(x, std::floor(y) - 1e-9), math::noise(x, std::floor(y)), 1e-8);
    ASSERT_NEAR(math::fractal_noise<2>(x, y, 1), value, 0.5);
    sum += value;
    squares += value * value;
    across_seeds += value * math::noise(x, y, 2);
  }
  EXPECT_NEAR(sum / count, 0, 0.005);
  EXPECT_NEAR(std::sqrt(squares / count), 0.22, 0.01);
  EXPECT_NEAR(across_seeds / squares, 0, 0.02);
  EXPECT_EQ(math::noise(3, -4, 5), 0);
  EXPECT_EQ(math::noise(0.3, 0.4, -0.0), math::noise(0.3, 0.4));
  EXPECT_TRUE(std::isnan(math::noise(infinity, 0)) && std::isnan(math::noise(0, 0, not_a_number)));
}

TEST(Functions, MinAndMaxGiveOnlyThePositiveZero) {
  for (const double other : {0.0, -0.0}) {
    EXPECT_FALSE(std::signbit(math::min(-0.0, other)) || std::signbit(math::min(other, -0.0)));
    EXPECT_FALSE(std::signbit(math::max(-0.0, other)) || std::signbit(math::max(other, -0.0)));
  }
}

/// Users keep seeds, so a change to these bits changes their worlds.
TEST(Functions, EveryInstructionSetGivesTheStoredBits) {
  const AwkwardPoints points;
  for (const InstructionSet set : instruction_sets()) {
    std::uint64_t hash = 0;
    const auto add = [&](const IsoFunction& f) {
      for (const double value : points.values(f, set))
        hash = Random(hash ^ value_bits(value)).bits();
    };
    add([](double x, double y) { return math::sin(x) + math::cos(y); });
    add([](double x, double) { return math::exp(x); });
    add([](double x, double y) { return math::hypot(x, y); });
    add([](double x, double y) { return math::min(math::floor(x), math::max(math::sqrt(y), x)); });
    add([](double x, double y) { return math::fractal_noise<3>(x, y, 7); });
    EXPECT_EQ(hash, 5052455481765583240U) << name(set);
  }
}

}  // namespace
}  // namespace transect::test
