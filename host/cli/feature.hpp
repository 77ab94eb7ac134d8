#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "transect/rules/geometry.hpp"

// The parts of a feature, as readers give them and writers take them.
namespace transect::cli {

/// A boolean's value is the integer 0 or 1, and a date's or time's is text.
enum class FieldType : std::uint8_t { integer, real, text, boolean, date, time, date_time };

struct Field {
  std::string name;
  FieldType type;
};

/// One cell, which may be empty. Text in a numeric field is a label such as "invalid": formats
/// without types show it, and the others leave the cell empty.
using Value = std::variant<std::monostate, std::int64_t, double, std::string_view>;

[[nodiscard]] inline Value integer_value(std::size_t number) {
  return static_cast<std::int64_t>(number);
}

/// An undefined number is an empty cell.
[[nodiscard]] inline Value real_value(double number) {
  return std::isnan(number) ? Value{} : Value{number};
}

[[nodiscard]] inline bool is_finite(Point<double> p) {
  return std::isfinite(p.x) && std::isfinite(p.y);
}

enum class GeometryKind : std::uint8_t { point, line, polygon };

/// A view of one point, line or polygon.
struct Geometry {
  GeometryKind kind;
  std::span<const Point<double>> coords;
  /// For a polygon: where in `coords` each closed ring starts, the shell first, and where the last
  /// one ends. So `coords` may be a whole batch's. Without offsets, all of `coords` is one part.
  std::span<const std::int64_t> ring_offsets{};
  std::optional<double> z{};  ///< The height of every vertex.

  [[nodiscard]] std::size_t parts() const {
    return ring_offsets.empty() ? 1 : ring_offsets.size() - 1;
  }
  [[nodiscard]] std::span<const Point<double>> part(std::size_t i) const {
    if (ring_offsets.empty()) return coords;
    return {coords.begin() + ring_offsets[i], coords.begin() + ring_offsets[i + 1]};
  }
  [[nodiscard]] std::size_t vertices() const {
    return ring_offsets.empty() ? coords.size() : ring_offsets.back() - ring_offsets.front();
  }
  /// False for an invalid input row's geometry, which has no place on a map.
  [[nodiscard]] bool is_finite() const {
    for (std::size_t i = 0; i < parts(); ++i) {
      if (!std::ranges::all_of(part(i), [](Point<double> p) { return cli::is_finite(p); }))
        return false;
    }
    return true;
  }
};

}  // namespace transect::cli
