#pragma once

#include <cstddef>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/shared_path.hpp"
#include "transect/rules/geometry.hpp"

namespace transect::test {

/// A row of a CSV file of cases. Only its last column, a note, may be quoted.
struct CaseRow {
  std::string text;
  std::vector<std::string> fields;

  /// NaN for an empty field.
  [[nodiscard]] double number(std::size_t column) const {
    const std::string& field = fields.at(column);
    return field.empty() ? std::numeric_limits<double>::quiet_NaN() : std::stod(field);
  }

  template <class T>
  [[nodiscard]] Segment<T> segment(std::size_t column) const {
    const auto at = [&](std::size_t i) { return static_cast<T>(number(column + i)); };
    return {{at(0), at(1)}, {at(2), at(3)}};
  }
};

/// The rows after the header.
inline std::vector<CaseRow> read_cases(std::string_view relative_path) {
  std::ifstream file(shared_path(relative_path));
  std::vector<CaseRow> rows;
  std::string text;
  std::getline(file, text);
  while (std::getline(file, text)) {
    if (text.ends_with('\r')) text.pop_back();
    CaseRow& row = rows.emplace_back(CaseRow{text, {}});
    std::istringstream fields(text + ',');
    for (std::string field; std::getline(fields, field, ',');) row.fields.push_back(field);
  }
  return rows;
}

}  // namespace transect::test
