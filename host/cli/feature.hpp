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

/// A view of one feature's shape. Its parts are its lines or rings, and its members its lines or
/// polygons.
struct Geometry {
  GeometryKind kind;
  std::span<const Point<double>> coords;
  /// Where in `coords` each line or closed ring starts, a shell before its holes, and where the
  /// last one ends. So `coords` may be a whole batch's. Without offsets, all of `coords` is one
  /// part.
  std::span<const std::int64_t> ring_offsets{};
  std::optional<double> z{};  ///< The height of every vertex.
  /// A batch's offsets of several polygons among its rings, the first being that of part 0.
  std::span<const std::int64_t> polygon_offsets{};
  bool multi = false;  ///< A multipolygon or multilinestring, even if it has one member.
  std::span<const double> heights{};   ///< Empty, or the Z of each of `coords`.
  std::span<const double> measures{};  ///< Likewise M.

  [[nodiscard]] bool has_z() const { return z || !heights.empty(); }
  [[nodiscard]] bool has_m() const { return !measures.empty(); }
  [[nodiscard]] std::size_t members() const {
    if (kind != GeometryKind::polygon || parts() == 0) return parts();
    return polygon_offsets.empty() ? 1 : polygon_offsets.size() - 1;
  }
  [[nodiscard]] Geometry member(std::size_t i) const {
    Geometry one = *this;
    one.multi = false;
    one.polygon_offsets = {};
    if (members() == 1) return one;
    one.ring_offsets = kind == GeometryKind::line
                           ? ring_offsets.subspan(i, 2)
                           : ring_offsets.subspan(polygon_offsets[i] - polygon_offsets[0],
                                                  polygon_offsets[i + 1] - polygon_offsets[i] + 1);
    return one;
  }
  [[nodiscard]] std::size_t start_of(std::size_t part) const {
    return ring_offsets.empty() ? 0 : ring_offsets[part];
  }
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
