#pragma once

#include <algorithm>
#include <cctype>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/number_text.hpp"

// How a table's columns are found and its cells read, whatever its format.
namespace transect::cli {

using ColumnNames = std::span<const std::string_view>;

[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
  if (!text.empty() && text.front() > ' ' && text.back() > ' ' && text.front() != '\xc2' &&
      text.back() != '\xa0')
    return text;
  constexpr std::string_view no_break_space = "\xc2\xa0";
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

[[nodiscard]] inline bool same_name(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

/// Such as "x0,y0,x1,y1".
[[nodiscard]] inline std::string listed(ColumnNames names) {
  std::string list;
  for (const std::string_view column : names) list.append(list.empty() ? "" : ",").append(column);
  return list;
}

/// Where each wanted column is in a header, whatever its case and padding; nothing if one is
/// missing. Throws `FileError` if one is there twice.
[[nodiscard]] inline std::optional<std::vector<std::size_t>> find_columns(const std::string& path,
                                                                          ColumnNames header,
                                                                          ColumnNames wanted) {
  std::vector<std::size_t> positions;
  for (const std::string_view column : wanted) {
    const auto matches = [&](std::string_view cell) { return same_name(trimmed(cell), column); };
    const auto found = std::ranges::find_if(header, matches);
    if (found == header.end()) return std::nullopt;
    if (std::ranges::count_if(header, matches) > 1) {
      throw FileError(path, "has more than one column " + std::string(column));
    }
    positions.push_back(static_cast<std::size_t>(found - header.begin()));
  }
  return positions;
}

/// The most of a file's text that a message quotes.
inline constexpr std::size_t longest_quote = 40;

/// The error for a cell that is not a number; `row` is such as "line 3".
[[nodiscard]] inline FileError not_a_number(const std::string& path, const std::string& row,
                                            std::string_view column, std::string_view cell) {
  const std::string cause = cell.empty() ? "the cell is empty"
                                         : '"' + std::string(cell.substr(0, longest_quote)) +
                                               "\" is not a plain float64 number such as -1234.5";
  return {path, row + ", column " + std::string(column) + ": " + cause};
}

}  // namespace transect::cli
