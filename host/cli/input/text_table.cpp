#include "cli/input/text_table.hpp"

#include <cpl_conv.h>

#include <charconv>
#include <filesystem>
#include <numeric>

#include "cli/gdal/errors.hpp"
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
  TableHeader header;
  bool has_header;
};

bool has_numbers(const Records& records) {
  const auto is_number = [&](std::string_view cell) {
    return CellParser(records)(cell).has_value();
  };
  return 2 * std::ranges::count_if(records.cells(), is_number) > std::ssize(records.cells());
}

/// Reads up to the header or, where there is none, the first row. Nothing for a WKT layer.
std::optional<Layout> find_layout(Records& records, const CoordinateColumns& columns) {
  const std::size_t count = columns.preferred().size();
  bool other_text = false;
  while (records.next_with_own_delimiter() && records.line() <= last_header_line) {
    const auto& cells = records.cells();
    std::optional<TableHeader> header = columns.find_preferred(cells);
    if (!header && !columns.are_named() && is_wkt_header(records)) return std::nullopt;
    if (!header) header = columns.find_synonyms(cells);
    if (header) {
      header->names.resize(records.width());
      return Layout{std::move(*header), true};
    }
    if (has_numbers(records)) {
      // Text above may be a header in another order, so it rules out reading by position.
      if (other_text || columns.are_named() || cells.size() != count) break;
      std::vector<std::size_t> positions(count);
      std::iota(positions.begin(), positions.end(), 0);
      return Layout{{columns.preferred(), std::move(positions)}, false};
    }
    other_text = other_text || (!cells.empty() && !cells[0].starts_with('#'));
  }
  const std::string or_none =
      ", or no header and " + std::to_string(count) + " numbers in each row";
  throw WrongItems(records.path(), "needs a header with " + columns.description() +
                                       (columns.are_named() ? "" : or_none));
}

/// Empty if there is no such file.
std::string sidecar_of(const std::string& path, const char* extension) {
  const std::string sidecar = CPLResetExtension(path.c_str(), extension);
  std::error_code ignored;
  return std::filesystem::exists(sidecar, ignored) ? sidecar : "";
}

std::vector<FieldType> types_beside(const std::string& path, std::size_t columns) {
  std::vector<FieldType> types(columns, FieldType::text);
  const std::string sidecar = sidecar_of(path, "csvt");
  if (sidecar.empty()) return types;
  Records names(sidecar);
  names.next();
  for (std::size_t i = 0; i < std::min(columns, names.cells().size()); ++i) {
    if (same_name(names.cells()[i].substr(0, 7), "Integer")) types[i] = FieldType::integer;
    if (same_name(names.cells()[i].substr(0, 4), "Real")) types[i] = FieldType::real;
  }
  return types;
}

/// Nothing if the cell is not of that type.
std::optional<Value> attribute_in(std::string_view cell, FieldType type, CellParser& parse) {
  if (cell.empty()) return Value{};
  if (type == FieldType::text) return cell;
  if (type == FieldType::real) return parse(cell);
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), integer);
  return error == std::errc{} && end == cell.end() ? std::optional<Value>(integer) : std::nullopt;
}

Crs crs_beside(const std::string& path) {
  const std::string sidecar = sidecar_of(path, "prj");
  if (sidecar.empty()) return nullptr;
  const Crs crs = parse_crs(std::string(FileText(sidecar).view()));
  check_gdal(sidecar, crs != nullptr, "names no CRS");
  return keep_crs(crs.get());
}

}  // namespace

std::optional<Table> read_text_table(const std::string& path, const CoordinateColumns& columns) {
  if (!is_text_table(path)) return std::nullopt;
  Records records(path);
  const std::optional<Layout> layout = find_layout(records, columns);
  if (!layout) return std::nullopt;
  const TableHeader& header = layout->header;
  const std::vector<std::size_t> others = header.others();
  const std::vector<FieldType> types = types_beside(path, header.names.size());
  std::vector<Field> fields;
  fields.reserve(others.size());
  for (const std::size_t i : others) fields.push_back({header.names[i], types[i]});
  Attributes attributes(std::move(fields));

  std::vector<double> numbers;
  CellParser parse(records);
  for (bool more = !layout->has_header || records.next(); more; more = records.next()) {
    const auto& cells = records.cells();
    if (cells.empty()) continue;
    records.require_within(header.names.size());
    const auto cell = [&](std::size_t i) { return i < cells.size() ? cells[i] : ""; };
    for (const std::size_t i : header.positions) {
      const std::optional<double> number = parse(cell(i));
      if (!number) throw not_a_number(path, records.place(), header.names[i], cell(i));
      numbers.push_back(*number);
    }
    for (const std::size_t i : others) {
      const std::optional<Value> value = attribute_in(cell(i), types[i], parse);
      if (!value)
        throw records.error("column " + header.names[i] +
                            " does not have the type that its .csvt file gives");
      attributes.append(*value);
    }
  }
  parse.require_certainty();
  Table table{table_source(path, header, std::move(attributes)), std::move(numbers)};
  table.source.crs = crs_beside(path);
  return table;
}

}  // namespace transect::cli
