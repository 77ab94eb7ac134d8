#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "cli/feature.hpp"
#include "cli/number_text.hpp"

namespace transect::cli {

/// Appends a cell to a text format, which supplies its way to keep text from being read as syntax.
inline void append_value(std::string& out, const Value& value,
                         void (*append_text)(std::string&, std::string_view)) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) append_number(out, *integer);
  if (const auto* real = std::get_if<double>(&value)) append_number(out, *real);
  if (const auto* text = std::get_if<std::string_view>(&value)) append_text(out, *text);
}

}  // namespace transect::cli
