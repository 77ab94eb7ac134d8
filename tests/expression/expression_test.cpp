#include "transect/expression.hpp"

#include <gtest/gtest.h>

#include <string>

#include "expression/awkward_points.hpp"

namespace transect::test {
namespace {

/// At x = 3, y = -2.
double value_of(std::string_view text) { return Expression(text)(3, -2); }

void expect_error(std::string_view text, std::size_t column, std::string_view words) {
  try {
    ADD_FAILURE() << text << " gave " << value_of(text);
  } catch (const SyntaxError& error) {
    const std::string_view message = error.what();
    EXPECT_EQ(error.column(), column) << message;
    EXPECT_TRUE(message.starts_with("column " + std::to_string(column) + ": ")) << message;
    EXPECT_NE(message.find(words), std::string_view::npos) << message;
  }
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

/// On a grid wider than a block, whose rows are no multiple of four.
void expect_same_on_a_grid(const IsoFunction& f, const Expression& expression, InstructionSet set) {
  constexpr std::size_t columns = 259;
  const AwkwardPoints points;
  std::vector<double> values(6 * columns);
  const rules::SamplePoints grid{points.y.data(), &points.y[222], columns, values.size(),
                                 values.data()};
  f.evaluate(set, grid);
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(value_bits(values[i]), value_bits(expression(grid[i].x, grid[i].y))) << i;
  }
}

template <class F>
void expect_same_bits(std::string_view text, const F& f) {
  const Expression expression(text);
  const AwkwardPoints points;
  for (const InstructionSet set : instruction_sets()) {
    SCOPED_TRACE(text);
    expect_same_on_a_grid(expression, expression, set);
    expect_same_on_a_grid(f, expression, set);
    const std::vector<double> values = points.values(expression, set);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint64_t expected = value_bits(f(points.x[i], points.y[i]));
      ASSERT_EQ(std::bit_cast<std::uint64_t>(values[i]), expected)
          << text << " at " << points.x[i] << ", " << points.y[i] << " with " << name(set);
      ASSERT_EQ(std::bit_cast<std::uint64_t>(expression(points.x[i], points.y[i])), expected);
    }
  }
}

TEST(Expression, OperatorsBindAsInMathematics) {
  const std::pair<const char*, double> cases[] = {
      {"x", 3},
      {"\t(y)\n", -2},
      {"1.5e1 + .5 + 2.", 17.5},
      {"1 + x * y", -5},
      {"x - y - 1", 4},
      {"12 / x / y", -2},
      {"x - (y - (x * (y + 1)))", 2},
      {"-x^2", -9},
      {"y^-2 * +x", 0.75},
      {"x^2^3", 6561},
      {"y^5 + x^1 + x^0 + (x + y + 1)^(3 + 4)", 100},
      {"x + 1 > 2 * 2", 0},
      {"(x >= 3) + (x <= 3) + (x < 3) + (x == 3) + (y != x)", 4},
      {"x > 0 or y > 0 and x < 0", 1},
      {"not x < 0 and not not y", 1},
      {"if(y, x, 7) + if(0, x, 7)", 10},
      {"min(x, 9, y, 0) * max(y, x)", -6},
      {"floor(y / x) + abs(y) + sqrt(x + 1) + hypot(x, 4) + cos(pi)", 7}};
  for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
}

TEST(Expression, KeepsItsBitsWithMoreFixedValuesThanAreSaved) {
  const Expression sum(repeated("1.5 * sin(x + 0.25) * (y - 3) + ", 12) + "y");
  for (const InstructionSet set : instruction_sets()) expect_same_on_a_grid(sum, sum, set);
}

TEST(Expression, NothingIsReorderedOrFused) {
  EXPECT_EQ(value_of("x + 1e17 - 1e17"), 0);
  EXPECT_EQ(value_of("x * 0.1 - 0.30000000000000004"), 0);
}

TEST(Expression, NanSurvivesUnlessTheAnswerDoesNotDependOnIt) {
  for (const char* text : {"min(sqrt(y), -1)", "max(-1, sqrt(y))", "sqrt(y) < 1", "sqrt(y) != 1",
                           "if(sqrt(y) > 1, 1, -1)", "not sqrt(y)", "x and sqrt(y)", "0/0 or 0"}) {
    EXPECT_TRUE(std::isnan(value_of(text))) << text;
  }
  EXPECT_EQ(value_of("if(y < 0, -1, sqrt(y))"), -1);
  EXPECT_EQ(value_of("y >= 0 and sqrt(y) < 2"), 0);
  EXPECT_EQ(value_of("sqrt(y) < 2 or y < 0"), 1);
}

TEST(Expression, EveryInstructionSetGivesTheBitsOfTheSameFunctor) {
  expect_same_bits("y", [](double, double y) { return y; });
  expect_same_bits("2 * pi", [](double, double) { return 2 * math::pi; });
  expect_same_bits("-x / (y - 1)^3",
                   [](double x, double y) { return -x / ((y - 1) * (y - 1) * (y - 1)); });
  expect_same_bits("sin(x) * cos(0.1 * y) + exp(-abs(x))", [](double x, double y) {
    return math::sin(x) * math::cos(0.1 * y) + math::exp(-math::abs(x));
  });
  expect_same_bits("max(floor(x), min(sqrt(y), hypot(x, y)))", [](double x, double y) {
    return math::max(math::floor(x), math::min(math::sqrt(y), math::hypot(x, y)));
  });
  expect_same_bits("noise(x, y) - noise(y, x, floor(x))", [](double x, double y) {
    return math::noise(x, y) - math::noise(y, x, math::floor(x));
  });
  expect_same_bits(
      "fractal_noise(x/3, y/5 + x/7, 4, 9) * fractal_noise(x, y, 2)", [](double x, double y) {
        return math::fractal_noise<4>(x / 3, y / 5 + x / 7, 9) * math::fractal_noise<2>(x, y);
      });
  expect_same_bits("if(x < y and not x == 0 or x >= 2 * y, x, y)", [](double x, double y) {
    if (std::isunordered(x, y)) return not_a_number;
    return (x < y && x != 0) || x >= 2 * y ? x : y;
  });
}

TEST(Expression, ASyntaxErrorPointsAtItsColumn) {
  expect_error("", 1, "the expression ends");
  expect_error("x +", 4, "expected a value");
  expect_error("x + * y", 5, "'*'");
  expect_error("2x", 2, "an operator");
  expect_error("(x + y", 7, "')'");
  expect_error("x + y)", 6, "')'");
  expect_error("1 + tan(x)", 5, "'tan'");
  expect_error("sin x", 5, "'('");
  expect_error("1 + hypot(x)", 5, "two arguments");
  expect_error("noise(x, y, 1, 2)", 1, "seed");
  expect_error("min(x y)", 7, "','");
  expect_error("x = 1", 3, "'='");
  expect_error("x \xc3\x97 y", 3, "this character");
  expect_error("x + .", 5, "digit");
  expect_error("x + 1e999", 5, "range");
  expect_error("0 < x < 1", 7, "'and'");
  expect_error("x^0.5", 3, "whole number");
  expect_error("2^x", 3, "constant");
  expect_error("fractal_noise(x, y, 17)", 21, "1 to 16");
}

TEST(Expression, LengthIsLimited) {
  const std::size_t terms = max_expression_length / 2;
  const std::string longest = repeated("x+", terms - 1) + "x ";
  EXPECT_EQ(value_of(longest), 3 * terms);
  expect_error(longest + ' ', max_expression_length + 1, "65536");
}

TEST(Expression, NestingIsLimitedAndTakesNoSlots) {
  const std::size_t most = max_expression_nesting;
  EXPECT_EQ(value_of(repeated("x*y+(", most) + "x" + repeated(")", most)), 3 - 6.0 * most);
  expect_error(repeated("(", most + 1) + "x" + repeated(")", most + 1), most + 2, "200 levels");
  for (const char* opening : {"-", "not ", "1^", "abs("}) {
    EXPECT_THROW(value_of(repeated(opening, 10'000) + "1"), SyntaxError) << opening;
  }
}

TEST(Expression, ATreeThatNeedsMoreSlotsThanThereAreIsRefused) {
  std::string text = "-x";
  const auto choice = [](const std::string& a) { return "if(" + a + ',' + a + ',' + a + ')'; };
  for (int depth = 0; depth < 6; ++depth) text = choice(text);
  const std::string fits = '(' + text + '+' + text + ')';
  expect_same_bits(fits, [](double x, double) { return -x + -x; });
  const std::string beyond = fits + '*' + fits;
  expect_error(beyond, beyond.size() + 1, "partial results");
}

}  // namespace
}  // namespace transect::test
