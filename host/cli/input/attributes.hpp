#pragma once

#include <cstddef>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/feature.hpp"

namespace transect::cli {

/// The fields of a layer and every feature's values, kept to be written beside the results.
class Attributes {
 public:
  Attributes() = default;
  explicit Attributes(std::vector<Field> fields) : fields_(std::move(fields)) {}
  // Values point into `texts_`, so a copy's would point into the original.
  Attributes(Attributes&&) noexcept = default;
  Attributes& operator=(Attributes&&) noexcept = default;

  /// Adds the next cell, row by row, with its own copy of any text.
  void append(Value value) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      value = std::string_view(texts_.emplace_front(*text));
    }
    values_.push_back(value);
  }

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] std::span<const Value> row(std::size_t feature) const {
    return std::span(values_).subspan(feature * fields_.size(), fields_.size());
  }

 private:
  std::vector<Field> fields_;
  std::vector<Value> values_;
  std::forward_list<std::string> texts_;
};

}  // namespace transect::cli
