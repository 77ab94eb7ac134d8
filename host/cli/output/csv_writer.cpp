#include "cli/output/csv_writer.hpp"

#include <algorithm>
#include <array>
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

void append_vertices(TextStream& stream, const Geometry& geometry, std::size_t part) {
  const std::string z_suffix = geometry.z ? ' ' + number_text(*geometry.z) : "";
  char separator = '(';
  std::size_t place = geometry.start_of(part);
  for (const Point<double>& vertex : geometry.part(part)) {
    std::string& out = stream.buffer();
    out += std::exchange(separator, ',');
    append_number(out, vertex.x);
    out += ' ';
    append_number(out, vertex.y);
    out += z_suffix;
    if (!geometry.heights.empty()) append_number(out += ' ', geometry.heights[place]);
    if (!geometry.measures.empty()) append_number(out += ' ', geometry.measures[place]);
    ++place;
  }
  stream.buffer() += ')';
}

void append_member(TextStream& stream, const Geometry& member) {
  if (member.kind != GeometryKind::polygon) return append_vertices(stream, member, 0);
  for (std::size_t i = 0; i < member.parts(); ++i) {
    stream.buffer() += i == 0 ? '(' : ',';
    append_vertices(stream, member, i);
  }
  stream.buffer() += ')';
}

void append_wkt(TextStream& stream, const Geometry& geometry) {
  constexpr std::array keywords{"POINT ", "LINESTRING ", "POLYGON "};
  std::string& out = stream.buffer();
  out += geometry.multi ? "\"MULTI" : "\"";
  out += keywords[static_cast<std::size_t>(geometry.kind)];
  if (geometry.has_z()) out += geometry.has_m() ? "Z" : "Z ";
  if (geometry.has_m()) out += "M ";
  if (geometry.members() == 0) {
    out += "EMPTY\"";
    return;
  }
  for (std::size_t i = 0; i < geometry.members(); ++i) {
    if (geometry.multi) out += i == 0 ? '(' : ',';
    append_member(stream, geometry.member(i));
  }
  out += geometry.multi ? ")\"" : "\"";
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
