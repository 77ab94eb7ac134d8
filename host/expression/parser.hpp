#pragma once

#include <string_view>

#include "expression/term.hpp"

namespace transect::expression {

/// Throws `SyntaxError`.
Term parse(std::string_view text);

}  // namespace transect::expression
