#include "cli/input/table.hpp"

#include <algorithm>
#include <array>

namespace transect::cli {
namespace {

struct AxisNames {
  const char* x;
  const char* y;
  bool degrees;
};

constexpr std::array<AxisNames, 5> synonyms{{{"lon", "lat", true},
                                             {"lng", "lat", true},
                                             {"long", "lat", true},
                                             {"longitude", "latitude", true},
                                             {"easting", "northing", false}}};

std::vector<std::string> columns_for(const std::string& x, const std::string& y,
                                     std::size_t count) {
  if (count == 2) return {x, y};
  return {x + '0', y + '0', x + '1', y + '1'};
}

std::vector<std::string_view> views_of(const std::vector<std::string>& names) {
  return {names.begin(), names.end()};
}

std::optional<TableHeader> header_with(const std::string& path, ColumnNames header,
                                       const std::vector<std::string>& wanted) {
  auto positions = find_columns(path, header, views_of(wanted));
  if (!positions) return std::nullopt;
  return TableHeader{{header.begin(), header.end()}, std::move(*positions)};
}

bool names_degrees(const TableHeader& header) {
  const std::string_view x = trimmed(header.names[header.positions[0]]);
  return std::ranges::any_of(synonyms, [&](const AxisNames& axes) {
    return axes.degrees && same_name(x, columns_for(axes.x, axes.y, header.positions.size())[0]);
  });
}

}  // namespace

std::vector<std::size_t> TableHeader::others() const {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(positions, i) == 0) columns.push_back(i);
  }
  return columns;
}

CoordinateColumns::CoordinateColumns(const TableFile& file, std::size_t count)
    : path_(file.path),
      named_(!file.columns.empty()),
      preferred_(named_ ? file.columns : columns_for("x", "y", count)) {}

std::string CoordinateColumns::description() const {
  return "the columns " + listed(views_of(preferred_)) +
         (named_ ? "" : " (--help lists the option that names others)");
}

std::optional<TableHeader> CoordinateColumns::find_preferred(ColumnNames header) const {
  return header_with(path_, header, preferred_);
}

std::optional<TableHeader> CoordinateColumns::find_synonyms(ColumnNames header) const {
  std::optional<TableHeader> found;
  if (named_) return found;
  for (const AxisNames& axes : synonyms) {
    auto other = header_with(path_, header, columns_for(axes.x, axes.y, preferred_.size()));
    if (!other) continue;
    if (found) {
      throw FileError(path_, "has both " + found->names[found->positions[0]] + " and " +
                                 other->names[other->positions[0]] +
                                 "; --help lists the option that names the columns to take");
    }
    found = std::move(other);
  }
  return found;
}

bool names_coordinate(std::string_view column) {
  if (column.ends_with('0') || column.ends_with('1')) column.remove_suffix(1);
  const auto has_it = [&](const AxisNames& axes) {
    return same_name(column, axes.x) || same_name(column, axes.y);
  };
  return has_it({"x", "y", false}) || std::ranges::any_of(synonyms, has_it);
}

Source table_source(const std::string& path, const TableHeader& header, Attributes attributes) {
  const std::vector<std::size_t> columns = header.others();
  for (std::size_t i = columns.size(); i-- > 0;) {
    if (!attributes.fields()[i].name.empty()) continue;
    if (attributes.is_blank(i)) {
      attributes.erase_field(i);
    } else {
      attributes.rename_field(i, "field_" + std::to_string(columns[i] + 1));
    }
  }
  return {.path = path, .in_degrees = names_degrees(header), .attributes = std::move(attributes)};
}

}  // namespace transect::cli
