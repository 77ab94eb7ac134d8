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

  /// Adds a last field, with a number for each row.
  void add_field(std::string name, std::span<const std::int64_t> numbers) {
    std::vector<Value> wider;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      wider.insert(wider.end(), row(i).begin(), row(i).end());
      wider.emplace_back(numbers[i]);
    }
    values_ = std::move(wider);
    fields_.push_back({std::move(name), FieldType::integer});
  }
  void rename_field(std::size_t field, std::string name) { fields_[field].name = std::move(name); }
  void erase_field(std::size_t field) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (i % fields_.size() != field) values_[kept++] = values_[i];
    }
    values_.resize(kept);
    fields_.erase(fields_.begin() + static_cast<std::ptrdiff_t>(field));
  }

  [[nodiscard]] bool is_blank(std::size_t field) const {
    for (std::size_t i = field; i < values_.size(); i += fields_.size()) {
      if (values_[i] != Value{} && values_[i] != Value{""}) return false;
    }
    return true;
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
