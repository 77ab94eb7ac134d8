#pragma once

#include <cpl_string.h>

#include <string>
#include <string_view>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/handle.hpp"
#include "cli/input/file_text.hpp"

namespace transect::cli {

/// Titles and comments may stand above a header.
inline constexpr std::size_t last_header_line = 100;

/// Whether the name is that of a delimited text file.
[[nodiscard]] bool is_text_table(const std::string& path);

/// The records of a delimited text file, one at a time. Every fault is a `FileError`.
class Records {
 public:
  explicit Records(const std::string& path);

  /// Moves to the next record; false after the last.
  bool next();
  /// The same, and takes that record's delimiter from now on.
  bool next_with_own_delimiter();

  /// Trimmed, and without the empty ones at the end.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// The number of cells with the empty ones.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string place() const { return "line " + std::to_string(line_); }
  [[nodiscard]] FileError error(const std::string& cause) const {
    return {path_, place() + ": " + cause};
  }
  /// Throws if the record has more cells than the table has columns.
  void require_within(std::size_t columns) const;

 private:
  bool split_plain();
  void split_quoted();

  std::string path_;
  FileText bytes_;
  std::string_view text_;
  std::size_t offset_ = 0;
  char delimiter_ = ',';
  Handle<char**, CSLDestroy> quoted_cells_;
  std::vector<std::string_view> cells_;
  std::size_t width_ = 0;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

}  // namespace transect::cli
