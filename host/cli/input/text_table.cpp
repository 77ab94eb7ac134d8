#include "cli/input/text_table.hpp"

#include <cpl_csv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>

#include <array>
#include <cerrno>
#include <numeric>

#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/gdal/handle.hpp"

// GDAL splits the records. Its CSV driver is not used, because it reads a bad cell as 0 and does
// not know which line a row came from.
namespace transect::cli {
namespace {

// Titles and comments may stand above the header.
constexpr std::size_t last_header_line = 100;

/// The records of a file, one at a time.
class Records {
 public:
  explicit Records(const std::string& path) : path_(path) {
    // From memory, because GDAL seeks back after every line, which on a file is a system call.
    const Handle<VSILFILE*, VSIFCloseL> source(VSIFOpenL(path.c_str(), "rb"));
    if (!source) throw FileError(path, std::generic_category().message(errno));
    GByte* bytes = nullptr;
    vsi_l_offset size = 0;
    check_gdal(path, VSIIngestFile(source.get(), nullptr, &bytes, &size, -1) != 0, "cannot read");
    const std::string memory_name = CPLSPrintf("/vsimem/table-%p", static_cast<void*>(this));
    file_.reset(VSIFileFromMemBuffer(memory_name.c_str(), bytes, size, TRUE));
    VSIUnlink(memory_name.c_str());
    text_ = {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
    if (text_.find('\0') != std::string_view::npos) {
      throw FileError(path, "has zero bytes, as UTF-16 text does; save it as UTF-8");
    }
  }

  /// Takes the delimiter of the line that `next` will read.
  void detect_delimiter() {
    const std::string_view rest = text_.substr(VSIFTellL(file_.get()));
    delimiter_ =
        CSVDetectSeperator(std::string(rest.substr(0, rest.find_first_of("\r\n"))).c_str());
  }

  bool next() {
    const std::size_t start = VSIFTellL(file_.get());
    line_ = next_line_++;
    if (start >= text_.size()) return false;
    record_.reset(CSVReadParseLine2L(file_.get(), delimiter_));
    check_gdal(path_);
    if (!record_) throw error("a quotation mark is not closed");
    cells_.clear();
    for (char** cell = record_.get(); *cell != nullptr; ++cell) cells_.push_back(trimmed(*cell));
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    count_quoted_lines(text_.substr(start, VSIFTellL(file_.get()) - start));
    return true;
  }

  /// Trimmed, and without the empty ones at the end.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] std::size_t width() const { return CSLCount(record_.get()); }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string place() const { return "line " + std::to_string(line_); }
  [[nodiscard]] FileError error(const std::string& cause) const {
    return {path_, place() + ": " + cause};
  }

 private:
  void count_quoted_lines(std::string_view raw) {
    if (raw.find('"') == std::string_view::npos) return;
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

  std::string path_;
  Handle<VSILFILE*, VSIFCloseL> file_;
  std::string_view text_;
  char delimiter_ = ',';
  Handle<char**, CSLDestroy> record_;
  std::vector<std::string_view> cells_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

/// Reads the cells of one table. Where semicolons separate them, the decimal mark may be a comma.
class CellParser {
 public:
  std::optional<double> operator()(std::string_view cell, char delimiter) {
    if (delimiter != ';') return parse_number(cell);
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos) return parse_number(cell);
    // If a file has both marks, one of them groups thousands.
    if (mark_ != '\0' && mark_ != cell[at]) return std::nullopt;
    mark_ = cell[at];
    std::string plain(cell);
    plain[at] = '.';
    return parse_number(plain);
  }

 private:
  char mark_ = '\0';
};

struct Layout {
  std::vector<std::size_t> positions;
  std::size_t width;
  bool has_header;
};

bool has_numbers(const Records& records) {
  return std::ranges::count_if(records.cells(),
                               [&](std::string_view cell) {
                                 return CellParser()(cell, records.delimiter()).has_value();
                               }) *
             2 >
         std::ssize(records.cells());
}

/// Reads up to the header or, where there is none, the first row. Nothing for a WKT layer.
std::optional<Layout> find_layout(const std::string& path, Records& records, ColumnNames columns) {
  constexpr std::array<std::string_view, 1> wkt{"WKT"};
  bool other_text = false;
  for (records.detect_delimiter(); records.next() && records.line() <= last_header_line;
       records.detect_delimiter()) {
    const auto& cells = records.cells();
    if (auto positions = find_columns(path, cells, columns)) {
      return Layout{std::move(*positions), records.width(), true};
    }
    if (find_columns(path, cells, wkt)) return std::nullopt;
    if (has_numbers(records)) {
      // Text above may be a header in another order, so it rules out reading by position.
      if (other_text || cells.size() != columns.size()) break;
      std::vector<std::size_t> positions(columns.size());
      std::iota(positions.begin(), positions.end(), 0);
      return Layout{std::move(positions), columns.size(), false};
    }
    other_text = other_text || (!cells.empty() && !cells[0].starts_with('#'));
  }
  throw FileError(path, "needs a header with the columns " + listed(columns) +
                            ", or no header and " + std::to_string(columns.size()) +
                            " numbers in each row");
}

}  // namespace

void require_text(const std::string& path) { const Records checked(path); }

bool is_text_table(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == "csv" || extension == "tsv" || extension == "txt";
}

std::optional<std::vector<double>> read_text_table(const std::string& path, ColumnNames columns) {
  Records records(path);
  const std::optional<Layout> layout = find_layout(path, records, columns);
  if (!layout) return std::nullopt;

  std::vector<double> numbers;
  CellParser parse;
  for (bool more = !layout->has_header || records.next(); more; more = records.next()) {
    const auto& cells = records.cells();
    if (cells.empty()) continue;
    if (cells.size() > layout->width) {
      throw records.error("has " + std::to_string(cells.size()) + " cells, and the table has " +
                          std::to_string(layout->width) + " columns");
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t position = layout->positions[i];
      const std::string_view cell = position < cells.size() ? cells[position] : "";
      const std::optional<double> number = parse(cell, records.delimiter());
      if (!number) throw not_a_number(path, records.place(), columns[i], cell);
      numbers.push_back(*number);
    }
  }
  return numbers;
}

}  // namespace transect::cli
