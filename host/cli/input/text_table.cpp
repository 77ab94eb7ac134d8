#include "cli/input/text_table.hpp"

#include <numeric>

#include "cli/input/records.hpp"
#include "cli/input/wkt_table.hpp"

// GDAL's CSV driver is not used, because it reads a bad cell as 0 and does not know which line a
// row came from.
namespace transect::cli {
namespace {

/// Such as 1.234, but not 0.234 or 1234.567.
bool may_group_thousands(std::string_view cell, std::size_t point) {
  const std::size_t sign = cell.starts_with('-') || cell.starts_with('+') ? 1 : 0;
  return cell[sign] != '0' && point > sign && point - sign <= 3 && cell.size() - point == 4 &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// Reads the cells of one table. Where semicolons separate them, the decimal mark may be a comma,
/// and a point may group thousands.
class CellParser {
 public:
  explicit CellParser(const Records& records) : records_(records) {}

  std::optional<double> operator()(std::string_view cell) {
    if (records_.delimiter() != ';') return parse_number(cell);
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos) return parse_number(cell);
    // If a file has both marks, one of them groups thousands.
    if (mark_ != '\0' && mark_ != cell[at]) return std::nullopt;
    if (cell[at] == ',' || !may_group_thousands(cell, at)) {
      doubt_.reset();
    } else if (mark_ == '\0') {
      doubt_ = records_.error("the point in " + std::string(cell) +
                              ", and all others, may mark decimals or group thousands; save the "
                              "table without grouping, or with commas between its cells");
    }
    mark_ = cell[at];
    if (mark_ == '.') return parse_number(cell);
    std::string plain(cell);
    plain[at] = '.';
    return parse_number(plain);
  }

  /// After the last cell. Throws unless one has shown what the points mean.
  void require_certainty() const {
    if (doubt_) throw FileError(*doubt_);
  }

 private:
  const Records& records_;
  char mark_ = '\0';
  std::optional<FileError> doubt_;
};

struct Layout {
  std::vector<std::size_t> positions;
  std::size_t width;
  bool has_header;
};

bool has_numbers(const Records& records) {
  const auto is_number = [&](std::string_view cell) {
    return CellParser(records)(cell).has_value();
  };
  return 2 * std::ranges::count_if(records.cells(), is_number) > std::ssize(records.cells());
}

/// Reads up to the header or, where there is none, the first row. Nothing for a WKT layer.
std::optional<Layout> find_layout(const std::string& path, Records& records, ColumnNames columns) {
  bool other_text = false;
  while (records.next_with_own_delimiter() && records.line() <= last_header_line) {
    const auto& cells = records.cells();
    if (auto positions = find_columns(path, cells, columns)) {
      return Layout{std::move(*positions), records.width(), true};
    }
    if (is_wkt_header(records)) return std::nullopt;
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

std::optional<std::vector<double>> read_text_table(const std::string& path, ColumnNames columns) {
  if (!is_text_table(path)) return std::nullopt;
  Records records(path);
  const std::optional<Layout> layout = find_layout(path, records, columns);
  if (!layout) return std::nullopt;

  std::vector<double> numbers;
  CellParser parse(records);
  for (bool more = !layout->has_header || records.next(); more; more = records.next()) {
    const auto& cells = records.cells();
    if (cells.empty()) continue;
    records.require_within(layout->width);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t position = layout->positions[i];
      const std::string_view cell = position < cells.size() ? cells[position] : "";
      const std::optional<double> number = parse(cell);
      if (!number) throw not_a_number(path, records.place(), columns[i], cell);
      numbers.push_back(*number);
    }
  }
  parse.require_certainty();
  return numbers;
}

}  // namespace transect::cli
