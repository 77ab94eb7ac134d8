#include "expression/parser.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "expression/tokens.hpp"
#include "transect/expression.hpp"

namespace transect::expression {
namespace {

using rules::Operation;

constexpr int max_exponent = 1024;

enum class Precedence { either, both, negation, comparison, sum, product, sign };

struct Infix {
  std::string_view symbol;
  Precedence precedence;
  Operation operation;
  bool swapped = false;
  bool negated = false;
};

constexpr Infix infixes[] = {
    {"or", Precedence::either, Operation::logical_or},
    {"and", Precedence::both, Operation::logical_and},
    {"<", Precedence::comparison, Operation::less},
    {"<=", Precedence::comparison, Operation::less_or_equal},
    {">", Precedence::comparison, Operation::less, true},
    {">=", Precedence::comparison, Operation::less_or_equal, true},
    {"==", Precedence::comparison, Operation::equal},
    {"!=", Precedence::comparison, Operation::equal, false, true},
    {"+", Precedence::sum, Operation::add},
    {"-", Precedence::sum, Operation::subtract},
    {"*", Precedence::product, Operation::multiply},
    {"/", Precedence::product, Operation::divide},
};

struct Function {
  std::string_view name;
  Operation operation;
  std::size_t fewest;
  std::size_t most;
  std::string_view arguments;
};

constexpr std::size_t any_number = max_expression_length;

constexpr Function functions[] = {
    {"abs", Operation::abs, 1, 1, "one argument"},
    {"cos", Operation::cos, 1, 1, "one argument"},
    {"exp", Operation::exp, 1, 1, "one argument"},
    {"floor", Operation::floor, 1, 1, "one argument"},
    {"fractal_noise", Operation::noise_octave, 3, 4, "x, y, a count of octaves and perhaps a seed"},
    {"hypot", Operation::hypot, 2, 2, "two arguments"},
    {"if", Operation::choose, 3, 3, "a condition and two values"},
    {"max", Operation::max, 2, any_number, "two or more arguments"},
    {"min", Operation::min, 2, any_number, "two or more arguments"},
    {"noise", Operation::noise_octave, 2, 3, "x, y and perhaps a seed"},
    {"sin", Operation::sin, 1, 1, "one argument"},
    {"sqrt", Operation::sqrt, 1, 1, "one argument"},
};

int whole_constant(const Term& term, int low, int high, std::size_t column,
                   const std::string& what) {
  const std::optional<double> value = term.constant_value();
  if (!value || !(*value >= low && *value <= high) || *value != std::floor(*value)) {
    throw SyntaxError(column, what + " must be a constant whole number from " +
                                  std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<int>(*value);
}

/// By precedence climbing.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { advance(); }

  Term whole() {
    Term term = operators_from(Precedence::either);
    if (token_.kind != Token::Kind::end) expected("an operator");
    return term;
  }

 private:
  Token advance() { return std::exchange(token_, next_token(text_, token_)); }

  bool accept(std::string_view text) {
    if (token_.text != text) return false;
    advance();
    return true;
  }

  [[noreturn]] void expected(const std::string& what) const {
    const std::string found = token_.kind == Token::Kind::end
                                  ? "the expression ends"
                                  : "found '" + std::string(token_.text) + "'";
    throw SyntaxError(token_.column, "expected " + what + " but " + found);
  }

  /// All recursion without a bound passes through here.
  Term nested(Precedence lowest) {
    if (++nesting_ > max_expression_nesting) {
      throw SyntaxError(token_.column, "nested more than " +
                                           std::to_string(max_expression_nesting) + " levels deep");
    }
    Term term = operators_from(lowest);
    --nesting_;
    return term;
  }

  /// The longest term whose operators bind at least as tightly as `lowest`.
  Term operators_from(Precedence lowest) {
    Term left = prefixed(lowest);
    for (bool compared = false;;) {
      if (left.slots() > rules::slot_count) {
        throw SyntaxError(token_.column, "too many partial results are needed at once");
      }
      const Infix* infix = std::ranges::find(infixes, token_.text, &Infix::symbol);
      if (infix == std::end(infixes) || infix->precedence < lowest) return left;
      if (infix->precedence == Precedence::comparison && std::exchange(compared, true)) {
        throw SyntaxError(token_.column, "comparisons do not chain; join them with 'and'");
      }
      advance();
      Term right = operators_from(Precedence{static_cast<int>(infix->precedence) + 1});
      if (infix->swapped) std::swap(left, right);
      left = Term::apply(infix->operation, list(std::move(left), std::move(right)));
      if (infix->negated) left = Term::apply(Operation::logical_not, list(std::move(left)));
    }
  }

  Term prefixed(Precedence lowest) {
    if (lowest <= Precedence::negation && accept("not")) {
      return Term::apply(Operation::logical_not, list(nested(Precedence::negation)));
    }
    if (accept("-")) return Term::apply(Operation::negate, list(nested(Precedence::sign)));
    if (accept("+")) return nested(Precedence::sign);
    Term base = primary();
    if (!accept("^")) return base;
    const std::size_t column = token_.column;
    return Term::power(std::move(base), whole_constant(nested(Precedence::sign), -max_exponent,
                                                       max_exponent, column, "an exponent"));
  }

  Term primary() {
    if (token_.kind == Token::Kind::number) return Term::constant(advance().value);
    if (accept("x")) return Term::variable(rules::x_slot);
    if (accept("y")) return Term::variable(rules::y_slot);
    if (accept("pi")) return Term::constant(math::pi);
    if (accept("(")) {
      Term term = nested(Precedence::either);
      if (!accept(")")) expected("')'");
      return term;
    }
    const Function* function = std::ranges::find(functions, token_.text, &Function::name);
    if (function != std::end(functions)) return call(*function);
    if (token_.kind != Token::Kind::name) expected("a value");
    std::string names = "x, y, pi";
    for (const Function& known : functions) names.append(", ").append(known.name);
    expected("a value (" + names + ")");
  }

  Term call(const Function& function) {
    const std::size_t column = advance().column;
    if (!accept("(")) expected("'('");
    std::vector<Term> arguments;
    std::optional<int> octaves;
    std::size_t count = 0;
    do {
      const std::size_t argument_column = token_.column;
      Term argument = nested(Precedence::either);
      if (++count == 3 && function.name == "fractal_noise") {
        octaves = whole_constant(argument, 1, math::max_octaves, argument_column, "the octaves");
      } else {
        arguments.push_back(std::move(argument));
      }
      if (function.most == any_number && count > 1) {
        arguments = list(Term::apply(function.operation, std::move(arguments)));
      }
    } while (accept(","));
    if (!accept(")")) expected("',' or ')'");
    if (count < function.fewest || count > function.most) {
      throw SyntaxError(column,
                        std::string(function.name).append(" takes ").append(function.arguments));
    }

    if (function.most == any_number) return std::move(arguments[0]);
    if (function.operation != Operation::noise_octave) {
      return Term::apply(function.operation, std::move(arguments));
    }
    if (count < function.most) arguments.push_back(Term::constant(0));
    return Term::fractal_noise(std::move(arguments), octaves.value_or(1));
  }

  std::string_view text_;
  Token token_;
  int nesting_ = 0;
};

}  // namespace

Term parse(std::string_view text) {
  if (text.size() > max_expression_length) {
    throw SyntaxError(
        max_expression_length + 1,
        "an expression has at most " + std::to_string(max_expression_length) + " characters");
  }
  return Parser(text).whole();
}

}  // namespace transect::expression
