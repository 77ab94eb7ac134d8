#include "cli/input/records.hpp"

#include <cpl_csv.h>

#include <algorithm>

#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/input/columns.hpp"

namespace transect::cli {

bool is_text_table(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == "csv" || extension == "tsv" || extension == "txt";
}

Records::Records(const std::string& path) : path_(path), bytes_(path), text_(bytes_.view()) {
  if (text_.find('\0') != std::string_view::npos) {
    throw FileError(path, "has zero bytes, as UTF-16 text does; save it as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text_.starts_with(byte_order_mark)) offset_ = byte_order_mark.size();
}

bool Records::next_with_own_delimiter() {
  const std::string_view rest = text_.substr(offset_);
  delimiter_ = CSVDetectSeperator(std::string(rest.substr(0, rest.find_first_of("\r\n"))).c_str());
  return next();
}

bool Records::next() {
  line_ = next_line_++;
  if (offset_ >= text_.size()) return false;
  if (!split_plain()) split_quoted();
  width_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return true;
}

/// A record is read in place, several times as fast as through GDAL, if its quotation marks only
/// enclose whole cells of one line.
bool Records::split_plain() {
  constexpr std::size_t npos = std::string_view::npos;
  const auto ends_cell = [&](std::size_t at) {
    const char after = at != npos && at + 1 < text_.size() ? text_[at + 1] : '\n';
    return at != npos && (after == delimiter_ || after == '\n' || after == '\r');
  };
  cells_.clear();
  std::size_t start = offset_;
  std::size_t quotes = 0;  // On each side of the cell.
  for (std::size_t i = start;; ++i) {
    const char c = i < text_.size() ? text_[i] : '\n';
    if (c > ',' && c != ';') continue;
    if (c == '"') {
      const std::size_t close = text_.find('"', i + 1);
      if (i != start || !ends_cell(close)) return false;
      const std::string_view inside = text_.substr(i + 1, close - i - 1);
      if (inside.find('\n') != npos || inside.find('\r') != npos) return false;
      quotes = 1;
      i = close;
      continue;
    }
    const bool last = c == '\n' || c == '\r';
    if (!last && c != delimiter_) continue;
    cells_.push_back(trimmed(text_.substr(start + quotes, i - start - 2 * quotes)));
    quotes = 0;
    start = i + 1;
    if (!last) continue;
    offset_ = std::min(text_.size(), text_.substr(i).starts_with("\r\n") ? i + 2 : i + 1);
    return true;
  }
}

void Records::split_quoted() {
  VSIFSeekL(bytes_.file(), offset_, SEEK_SET);
  quoted_cells_.reset(CSVReadParseLine2L(bytes_.file(), delimiter_));
  check_gdal(path_);
  if (!quoted_cells_) throw error("a quotation mark is not closed");
  offset_ = VSIFTellL(bytes_.file());
  cells_.clear();
  for (char** cell = quoted_cells_.get(); *cell != nullptr; ++cell)
    cells_.push_back(trimmed(*cell));
  for (const std::string_view cell : cells_) {
    const std::size_t line_end = cell.find('\n');
    if (line_end == std::string_view::npos) continue;
    // A stray mark, as in 5" pipe, would otherwise swallow the rows below it unseen.
    if (std::ranges::count(cell.substr(line_end), delimiter_) + 1 >= std::ssize(cells_)) {
      throw error("a quotation mark is not closed");
    }
    next_line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
  }
}

void Records::require_within(std::size_t columns) const {
  if (cells_.size() <= columns) return;
  throw error("has " + std::to_string(cells_.size()) + " cells, and the table has " +
              std::to_string(columns) + " columns");
}

}  // namespace transect::cli
