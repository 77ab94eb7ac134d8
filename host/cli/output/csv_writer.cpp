#include "cli/output/csv_writer.hpp"

#include <algorithm>
#include <utility>

#include "cli/number_text.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/output/value_text.hpp"

namespace transect::cli {
namespace {

bool would_be_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
         !parse_number(text);
}

void append_text(std::string& out, std::string_view text) {
  // Spreadsheets in some locales split at semicolons or tabs.
  const bool quoted = std::ranges::any_of(
      text, [](unsigned char c) { return c == ',' || c == ';' || c == '"' || c < ' '; });
  if (quoted) out += '"';
  if (would_be_formula(text)) out += '\'';
  for (const char c : text) {
    if (c == '"') out += '"';
    out += c;
  }
  if (quoted) out += '"';
}

void append_vertices(TextStream& stream, std::span<const Point<double>> vertices,
                     std::string_view z_suffix) {
  char separator = '(';
  for (const Point<double>& vertex : vertices) {
    std::string& out = stream.buffer();
    out += std::exchange(separator, ',');
    append_number(out, vertex.x);
    out += ' ';
    append_number(out, vertex.y);
    out += z_suffix;
  }
  stream.buffer() += ')';
}

void append_wkt(TextStream& stream, const Geometry& geometry) {
  std::string& out = stream.buffer();
  const bool polygon = geometry.kind == GeometryKind::polygon;
  const char* keyword = geometry.kind == GeometryKind::point ? "\"POINT " : "\"LINESTRING ";
  out += polygon ? "\"POLYGON " : keyword;
  if (geometry.z) out += "Z ";
  const std::string z_suffix = geometry.z ? ' ' + number_text(*geometry.z) : "";
  for (std::size_t i = 0; i < geometry.parts(); ++i) {
    if (polygon) out += i == 0 ? '(' : ',';
    append_vertices(stream, geometry.part(i), z_suffix);
  }
  out += polygon ? ")\"" : "\"";
}

class CsvWriter final : public FeatureWriter {
 public:
  CsvWriter(StagedOutput* output, const Schema& schema)
      : stream_(output), with_geometry_(schema.geometry_in_tables) {
    std::string& out = stream_.buffer();
    for (const Field& field : schema.fields) {
      append_text(out, field.name);
      out += ',';
    }
    if (with_geometry_) out += "WKT,";
    out.back() = '\n';
  }

  void write(std::span<const Value> values, const Geometry& geometry, Pen /*pen*/) override {
    std::string& out = stream_.buffer();
    for (const Value& value : values) {
      append_value(out, value, append_text);
      out += ',';
    }
    if (with_geometry_) {
      append_wkt(stream_, geometry);
      out += ',';
    }
    out.back() = '\n';
  }

  void finish() override { stream_.finish(); }

 private:
  TextStream stream_;
  bool with_geometry_;
};

}  // namespace

std::unique_ptr<FeatureWriter> make_csv_writer(StagedOutput* output, const Schema& schema) {
  return std::make_unique<CsvWriter>(output, schema);
}

}  // namespace transect::cli
