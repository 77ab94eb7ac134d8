#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/input/source.hpp"
#include "cli/input/table.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

namespace transect::cli {

/// A layer of one kind of shape, with its vertices as stored. A line or a point is one part of one
/// ring.
struct ShapeInput {
  /// How a feature is stored.
  struct Form {
    bool multi;
    bool has_z;
    bool has_m;
  };

  Source source;
  GeometryKind kind = GeometryKind::polygon;
  std::vector<Point<double>> coords{};
  std::vector<std::int64_t> ring_offsets{0};
  std::vector<std::int64_t> part_offsets{0};     ///< Among the rings.
  std::vector<std::int64_t> feature_offsets{0};  ///< Likewise.
  std::vector<std::int64_t> feature_parts{0};    ///< Offsets among the parts.
  std::vector<Form> forms{};
  std::vector<double> heights{};   ///< Empty, or one for each of `coords`.
  std::vector<double> measures{};  ///< Likewise.

  [[nodiscard]] std::size_t size() const { return forms.size(); }
  [[nodiscard]] bool has_multi() const { return std::ranges::any_of(forms, &Form::multi); }
  [[nodiscard]] Geometry feature(std::size_t i) const;
  [[nodiscard]] PolygonView parts() const { return {coords, ring_offsets, part_offsets}; }
  /// Each feature as one polygon, with the rings of all its parts.
  [[nodiscard]] PolygonView features() const { return {coords, ring_offsets, feature_offsets}; }
  /// Each line or point of every feature.
  [[nodiscard]] LinesView lines() const { return {coords, ring_offsets}; }
  /// Replaces the numbers of such lines by those of their features.
  void number_by_feature(std::span<std::int64_t> numbers) const;
};

/// What a command gives back of its input. A notice tells of the rest.
enum class Keeps : std::uint8_t { outlines, empty_features, empty_features_z_and_m };

/// Refuses by number a feature that is a point, is of another kind than the first, or has an
/// invalid coordinate.
[[nodiscard]] ShapeInput read_lines_or_polygons(const std::string& path, Keeps keeps);
/// The same, refusing lines too.
[[nodiscard]] ShapeInput read_polygons(const std::string& path, Keeps keeps = Keeps::outlines);
/// A layer of lines or polygons, or a table of segments, each of which becomes a line.
[[nodiscard]] ShapeInput read_outlines(const TableFile& file);
/// The same, or a layer or table of points. Empty features are kept.
[[nodiscard]] ShapeInput read_any_shapes(const TableFile& file);

}  // namespace transect::cli
