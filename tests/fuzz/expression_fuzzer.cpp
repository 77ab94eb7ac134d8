#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <optional>
#include <string>

#include "fuzz/fuzzer.hpp"
#include "oracle/regions.hpp"
#include "transect/expression.hpp"
#include "transect/trace.hpp"

// Any text is an expression or a syntax error. An expression has one value however it is worked
// out, and traces to valid polygons.
namespace transect::fuzz {
namespace {

bool same_value(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

std::optional<Expression> parsed(const std::string& text) {
  try {
    return Expression(text);
  } catch (const SyntaxError& error) {
    expect(error.column() >= 1 && error.column() <= text.size() + 1, "the column is in the text");
    return std::nullopt;
  }
}

void compare_with_vector_loops(const Expression& expression) {
  constexpr std::array<double, 9> x{0, -0.0, 1, -2.5, 1e300, 5e-324, 1e15, INFINITY, NAN};
  constexpr std::array<double, 9> y{0, 3, -1, 0.75, -1e300, 1e-200, 7, 1, 2};
  for (const InstructionSet set : instruction_sets()) {
    std::array<double, 9> values{};
    IsoFunction(expression).evaluate(set, x.data(), y.data(), x.size(), values.data());
    for (std::size_t i = 0; i < x.size(); ++i) {
      expect(same_value(values[i], expression(x[i], y[i])), "vector loops give the same value");
    }
    std::array<double, x.size() * y.size()> all{};
    const rules::SamplePoints grid{x.data(), y.data(), x.size(), all.size(), all.data()};
    IsoFunction(expression).evaluate(set, grid);
    for (std::size_t i = 0; i < all.size(); ++i) {
      expect(same_value(all[i], expression(grid[i].x, grid[i].y)), "grids give the same value");
    }
  }
}

/// With numbers for its variables, the parser works the whole expression out, and uses no slots.
void compare_with_constants(const std::string& text, const Expression& expression) {
  std::string constant;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool alone = i == 0 || std::isalpha(static_cast<unsigned char>(text[i - 1])) == 0;
    if (alone && (text[i] == 'x' || text[i] == 'y')) {
      constant += text[i] == 'x' ? "1.25" : "7.5";
    } else {
      constant += text[i];
    }
  }
  const std::optional<Expression> folded = parsed(constant);
  expect(!folded || same_value((*folded)(0, 0), expression(1.25, 7.5)), "constants fold exactly");
}

}  // namespace

void try_input(std::span<const std::uint8_t> bytes) {
  const std::string text(bytes.begin(), bytes.end());
  const std::optional<Expression> expression = parsed(text);
  if (!expression) return;
  compare_with_vector_loops(*expression);
  compare_with_constants(text, *expression);

  static const Context context = Context::cpu(1);
  const auto size = static_cast<int>(text.size());
  const Region region = trace(context, *expression,
                              {.bounds = {-2, -2, 2.5, 2},
                               .cell = {1, 1},
                               .refine = size % 5,
                               .subdivide = size % 2,
                               .tile = size % 3});
  const std::string fault = oracle::first_fault(region);
  expect(fault.empty(), fault);
  expect(oracle::total_area(region) <= 18.000001, "the region lies within the bounds");
}

}  // namespace transect::fuzz
