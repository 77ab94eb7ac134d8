#pragma once

#include <cpl_string.h>

#include <string>
#include <string_view>
#include <variant>

#include "cli/feature.hpp"
#include "cli/gdal/handle.hpp"
#include "cli/number_text.hpp"

namespace transect::cli {

/// One byte that is not UTF-8 makes readers reject a whole picture or JSON file. Such text is taken
/// as Latin-1, which loses no byte.
[[nodiscard]] inline std::string as_utf8(std::string_view text) {
  std::string copy(text);
  if (CPLIsUTF8(copy.c_str(), -1) != 0) return copy;
  return Handle<char*, VSIFree>(CPLRecode(copy.c_str(), CPL_ENC_ISO8859_1, CPL_ENC_UTF8)).get();
}

/// Appends a cell to a text format, which supplies its way to keep text from being read as syntax.
inline void append_value(std::string& out, const Value& value,
                         void (*append_text)(std::string&, std::string_view)) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) append_number(out, *integer);
  if (const auto* real = std::get_if<double>(&value)) append_number(out, *real);
  if (const auto* text = std::get_if<std::string_view>(&value)) append_text(out, *text);
}

}  // namespace transect::cli
