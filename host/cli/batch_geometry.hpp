#pragma once

#include <cstddef>

#include "cli/feature.hpp"
#include "transect/isolines.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

// Views of one item in a batch that the library gives.
namespace transect::cli {

[[nodiscard]] inline Geometry geometry_at(const Lines& lines, std::size_t i) {
  return {GeometryKind::line,
          {lines.coords.begin() + lines.offsets[i], lines.coords.begin() + lines.offsets[i + 1]}};
}

[[nodiscard]] inline Geometry geometry_at(const PolygonView& polygons, std::size_t i) {
  const std::int64_t* rings = polygons.ring_offsets.data();
  return {GeometryKind::polygon,
          polygons.coords,
          {rings + polygons.polygon_offsets[i], rings + polygons.polygon_offsets[i + 1] + 1}};
}

/// The polygons from `first` up to `end`, of which there may be none, as one shape.
[[nodiscard]] inline Geometry geometry_between(const PolygonView& polygons, std::size_t first,
                                               std::size_t end) {
  const std::span members = polygons.polygon_offsets.subspan(first, end - first + 1);
  return {.kind = GeometryKind::polygon,
          .coords = polygons.coords,
          .ring_offsets =
              polygons.ring_offsets.subspan(members.front(), members.back() - members.front() + 1),
          .polygon_offsets = members,
          .multi = end - first > 1};
}

[[nodiscard]] inline Geometry geometry_between(const Polylines& lines, std::size_t first,
                                               std::size_t end) {
  return {.kind = GeometryKind::line,
          .coords = lines.coords,
          .ring_offsets = std::span(lines.offsets).subspan(first, end - first + 1),
          .multi = end - first > 1};
}

}  // namespace transect::cli
