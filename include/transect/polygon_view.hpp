#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "transect/polygons.hpp"

namespace transect {

/// Which points a polygon's rings enclose: those with an odd winding number, or any but zero.
enum class Fill : std::uint8_t { even_odd, non_zero };

/// A batch of polygons in the caller's memory, laid out as `Polygons` is, with their fill rule.
/// Use `PolygonView` or `DevicePolygonView`.
///
/// A polygon is any list of rings: either winding, closed or not, with repeated vertices, touching
/// or crossing. Calls throw `InvalidInput`, naming the first such item, for offsets that are out of
/// order or range, for a coordinate that is neither 0 nor of a magnitude within 2^-200..2^200, and
/// for a polygon of 2^28 vertices or more, its crossings included.
template <Memory Where>
struct BasicPolygonView {
  SpanIn<Where, const Point<double>> coords;
  SpanIn<Where, const std::int64_t> ring_offsets;
  SpanIn<Where, const std::int64_t> polygon_offsets;
  Fill fill;

  BasicPolygonView(SpanIn<Where, const Point<double>> all_coords,
                   SpanIn<Where, const std::int64_t> rings,
                   SpanIn<Where, const std::int64_t> polygons, Fill rule = Fill::even_odd)
      : coords(all_coords), ring_offsets(rings), polygon_offsets(polygons), fill(rule) {}
  BasicPolygonView(const BasicPolygons<Where>& polygons)
      : BasicPolygonView(polygons.coords, polygons.ring_offsets, polygons.polygon_offsets) {}

  /// The same polygons under another rule, if one is given. A call's `fill` argument does this.
  [[nodiscard]] BasicPolygonView filled(std::optional<Fill> rule) const {
    return {coords, ring_offsets, polygon_offsets, rule.value_or(fill)};
  }

  [[nodiscard]] std::size_t size() const {
    return polygon_offsets.size() == 0 ? 0 : polygon_offsets.size() - 1;
  }
};

using PolygonView = BasicPolygonView<Memory::host>;
using DevicePolygonView = BasicPolygonView<Memory::device>;

/// Collects polygons ring by ring. Its view lasts until the next change.
class PolygonBuilder {
 public:
  /// Starts a polygon with its first ring.
  PolygonBuilder& add(std::span<const Point<double>> shell) {
    polygon_offsets_.push_back(polygon_offsets_.back());
    return add_ring(shell);
  }

  /// Adds a ring to the latest polygon, or starts the first one.
  PolygonBuilder& add_ring(std::span<const Point<double>> ring) {
    if (polygon_offsets_.size() == 1) polygon_offsets_.push_back(0);
    coords_.insert(coords_.end(), ring.begin(), ring.end());
    ring_offsets_.push_back(std::ssize(coords_));
    ++polygon_offsets_.back();
    return *this;
  }

  operator PolygonView() const { return {coords_, ring_offsets_, polygon_offsets_}; }

 private:
  std::vector<Point<double>> coords_;
  std::vector<std::int64_t> ring_offsets_{0};
  std::vector<std::int64_t> polygon_offsets_{0};
};

/// Polygons that were made from others, in the order of their sources.
struct Pieces : Polygons {
  Buffer<std::int64_t> source;  ///< For each piece, the number of the polygon that it came from.
};

}  // namespace transect
