#include "expression/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "transect/expression.hpp"

namespace transect::expression {
namespace {

// Those of <cctype> depend on the locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

Token number_at(std::string_view rest, std::size_t column) {
  double value = 0;
  const char* start = &rest.front();
  const auto [end, error] = std::from_chars(start, start + rest.size(), value);
  if (error == std::errc::invalid_argument) throw SyntaxError(column, "a number needs a digit");
  if (error != std::errc{}) throw SyntaxError(column, "this number is beyond the range of float64");
  return {Token::Kind::number, {start, end}, column, value};
}

}  // namespace

Token next_token(std::string_view text, const Token& previous) {
  const std::size_t start =
      text.find_first_not_of(" \t\r\n", previous.column - 1 + previous.text.size());
  if (start == std::string_view::npos) return {Token::Kind::end, {}, text.size() + 1};
  const std::string_view rest = text.substr(start);
  const std::size_t column = start + 1;

  if (is_digit(rest[0]) || rest[0] == '.') return number_at(rest, column);
  if (is_letter(rest[0])) {
    const auto end =
        std::ranges::find_if_not(rest, [](char c) { return is_letter(c) || is_digit(c); });
    return {Token::Kind::name, {rest.begin(), end}, column};
  }
  for (const std::string_view symbol :
       {"<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "^", "(", ")", ","}) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, symbol, column};
  }
  const bool printable = rest[0] > ' ' && rest[0] <= '~';
  throw SyntaxError(column, (printable ? std::string{'\'', rest[0], '\''} : "this character") +
                                " has no meaning in an expression");
}

}  // namespace transect::expression
