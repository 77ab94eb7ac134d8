#include "cli/input/wkt_table.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <array>
#include <optional>

#include "cli/gdal/dataset.hpp"
#include "cli/input/columns.hpp"

namespace transect::cli {
namespace {

std::optional<std::size_t> wkt_column(const Records& records) {
  for (const std::string_view name : {"WKT", "geometry"}) {
    if (const auto found = find_columns(records.path(), records.cells(), std::array{name})) {
      return found->front();
    }
  }
  return std::nullopt;
}

void append_row(std::string& out, std::span<const std::string_view> cells, std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) {
    if (i < cells.size() && !cells[i].empty()) {
      out += '"';
      out += CPLString(std::string(cells[i])).replaceAll('"', "\"\"");
      out += '"';
    }
    // A comma at the end lets GDAL take a single column for CSV, and adds no column.
    if (i + 1 < width || width == 1) out += ',';
  }
  out += '\n';
}

}  // namespace

bool is_wkt_header(const Records& records) { return wkt_column(records).has_value(); }

WktTable::WktTable(const std::string& path) : folder_(memory_file_name("")) {
  Records records(path);
  do {
    if (!records.next_with_own_delimiter() || records.line() > last_header_line) {
      throw FileError(path, "has no geometry; a table gives its shapes in a column named WKT");
    }
  } while (!is_wkt_header(records));
  std::vector<std::string_view> header = records.cells();
  header[*wkt_column(records)] = "WKT";
  const std::size_t width = records.width();
  append_row(text_, header, header.size());
  while (records.next()) {
    if (records.cells().empty()) continue;
    records.require_within(width);
    append_row(text_, records.cells(), header.size());
    lines_.push_back(records.line());
  }

  VSIMkdir(folder_.c_str(), 0700);
  VSIFCloseL(VSIFileFromMemBuffer(this->path().c_str(), reinterpret_cast<GByte*>(text_.data()),
                                  text_.size(), FALSE));
  for (const char* extension : {"prj", "csvt"}) {
    const std::string sidecar = CPLResetExtension(path.c_str(), extension);
    VSIStatBufL status;
    if (VSIStatL(sidecar.c_str(), &status) != 0) continue;
    if (CPLCopyFile((folder_ + "/table." + extension).c_str(), sidecar.c_str()) != 0) {
      throw FileError(sidecar, "cannot read");
    }
  }
}

WktTable::~WktTable() { VSIRmdirRecursive(folder_.c_str()); }

}  // namespace transect::cli
