#include "cli/input/layer_table.hpp"

#include <algorithm>

namespace transect::cli {
namespace {

std::string_view text_in(const Value& cell) {
  const auto* text = std::get_if<std::string_view>(&cell);
  return text != nullptr ? trimmed(*text) : "";
}

std::optional<double> coordinate_in(const Value& cell) {
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*integer);
  return parse_number(text_in(cell));
}

/// Moves past the header if that is a row, as it is below a spreadsheet's titles.
TableHeader read_header(const std::string& path, LayerReader& layer,
                        const CoordinateColumns& columns) {
  std::vector<std::string_view> names;
  for (const Field& field : layer.fields()) names.emplace_back(field.name);
  for (std::size_t rows = 0;; ++rows) {
    if (auto header = columns.find_preferred(names)) return std::move(*header);
    if (auto header = columns.find_synonyms(names)) return std::move(*header);
    if (rows == last_header_line || !layer.next()) {
      throw WrongItems(path,
                       (columns.are_named() ? "does not have " : "has neither geometry nor ") +
                           columns.description());
    }
    std::ranges::transform(layer.values(), names.begin(), text_in);
  }
}

}  // namespace

Table read_layer_table(const std::string& path, LayerReader& layer,
                       const CoordinateColumns& columns) {
  const TableHeader header = read_header(path, layer, columns);
  const std::vector<std::size_t> others = header.others();
  std::vector<Field> fields;
  fields.reserve(others.size());
  for (const std::size_t i : others) fields.push_back({header.names[i], layer.fields()[i].type});
  Attributes attributes(std::move(fields));

  std::vector<double> numbers;
  while (layer.next()) {
    const std::span<const Value> row = layer.values();
    if (std::ranges::count(row, Value{}) == std::ssize(row)) continue;
    for (const std::size_t i : header.positions) {
      const std::optional<double> number = coordinate_in(row[i]);
      if (!number) {
        throw not_a_number(path, "row " + std::to_string(layer.number()), header.names[i],
                           text_in(row[i]));
      }
      numbers.push_back(*number);
    }
    for (const std::size_t i : others) attributes.append(row[i]);
  }
  return {table_source(path, header, std::move(attributes)), std::move(numbers)};
}

}  // namespace transect::cli
