#pragma once

#include <cstddef>
#include <string_view>

namespace transect::expression {

struct Token {
  enum class Kind { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text{};
  std::size_t column = 1;
  double value = 0;  ///< Of a number.
};

/// The token after `previous`; the first one after a default token. Throws `SyntaxError`.
Token next_token(std::string_view text, const Token& previous);

}  // namespace transect::expression
