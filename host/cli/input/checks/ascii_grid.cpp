#include "cli/input/checks/ascii_grid.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <array>

#include "cli/gdal/errors.hpp"
#include "cli/gdal/handle.hpp"
#include "cli/input/columns.hpp"

namespace transect::cli {
namespace {

bool is_header_key(std::string_view word) {
  constexpr std::array keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                            "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
  return std::ranges::any_of(keys, [&](const char* key) { return same_name(word, key); });
}

/// Besides plain numbers, GDAL understands "null" and decimal commas.
bool is_sample(std::string_view word) {
  if (parse_number(word) || word == "null") return true;
  std::string plain(word);
  std::ranges::replace(plain, ',', '.');
  return parse_number(plain).has_value();
}

}  // namespace

void check_ascii_grid(const std::string& path) {
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "rb"));
  check_gdal(path, file != nullptr, "cannot read");

  const auto is_gap = [](unsigned char c) { return c <= ' '; };
  for (std::size_t line = 1; const char* text = CPLReadLineL(file.get()); ++line) {
    std::string_view rest = text;
    for (std::size_t column = 1; !rest.empty(); ++column) {
      const std::string_view::iterator start = std::ranges::find_if_not(rest, is_gap);
      const std::string_view word(start, std::find_if(start, rest.end(), is_gap));
      if (word.empty() || (column == 1 && is_header_key(word))) break;
      if (!is_sample(word))
        throw not_a_number(path, "line " + std::to_string(line), std::to_string(column), word);
      rest = {word.end(), rest.end()};
    }
  }
}

}  // namespace transect::cli
