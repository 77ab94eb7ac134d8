#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transect/error.hpp"
#include "transect/rules/program.hpp"

namespace transect {

inline constexpr std::size_t max_expression_length = 65'536;
/// The most parentheses, calls, signs and powers around any one term.
inline constexpr int max_expression_nesting = 200;

/// The text is not an expression, or passes a limit. The message starts with the column.
class SyntaxError : public InvalidInput {
 public:
  SyntaxError(std::size_t column, const std::string& cause)
      : InvalidInput("column " + std::to_string(column) + ": " + cause), column_(column) {}

  /// Counted from 1. One past the text's length if it ends too soon.
  [[nodiscard]] std::size_t column() const { return column_; }

 private:
  std::size_t column_;
};

/// A function of x and y that is given as text, such as `noise(x/80, y/80) + 0.3*sin(y/20)`. It is
/// evaluated in float64, as written, and gives the same bits on every back end. For the language,
/// see docs/expressions.md.
class Expression {
 public:
  /// Throws `SyntaxError`.
  explicit Expression(std::string_view text);

  double operator()(double x, double y) const;

  [[nodiscard]] std::span<const rules::Instruction> code() const { return code_; }

 private:
  std::vector<rules::Instruction> code_;
};

}  // namespace transect
