#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "transect/device_memory.hpp"
#include "transect/rules/geometry.hpp"

namespace transect {

/// A checked batch of convex polygons to clip against. Build it once and use it for many calls.
///
/// Either winding will do, as will repeated and collinear vertices. Edge j runs from vertex j to
/// vertex j + 1. Throws `InvalidInput`, giving the polygon's number, for one that is not convex,
/// has no area or has an invalid coordinate. A batch holds fewer than 2^31 - 2 vertices.
template <class T>
class ConvexPolygons {
 public:
  /// One polygon.
  explicit ConvexPolygons(std::span<const Point<T>> vertices);
  /// Polygon i has the vertices from `offsets[i]` up to `offsets[i + 1]`.
  ConvexPolygons(std::span<const Point<T>> vertices, std::span<const std::int64_t> offsets);

  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }

  /// The edges of non-zero length, each directed to have its polygon on the left.
  [[nodiscard]] std::span<const Segment<T>> edges() const { return edges_; }
  /// Each of those edges' number in its polygon as given.
  [[nodiscard]] std::span<const std::int32_t> edge_numbers() const { return edge_numbers_; }
  /// Where each polygon starts in `edges()`, and where the last one ends.
  [[nodiscard]] std::span<const std::int32_t> offsets() const { return offsets_; }

 private:
  void add(std::span<const Point<T>> vertices);

  std::vector<Segment<T>> edges_;
  std::vector<std::int32_t> edge_numbers_;
  std::vector<std::int32_t> offsets_{0};
};

/// A copy of a `ConvexPolygons` on the card.
template <class T>
class DeviceConvexPolygons {
 public:
  DeviceConvexPolygons(const Context& context, const ConvexPolygons<T>& polygons)
      : edges_(upload(context, polygons.edges())),
        edge_numbers_(upload(context, polygons.edge_numbers())),
        offsets_(upload(context, polygons.offsets())) {}

  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] DeviceSpan<const Segment<T>> edges() const { return edges_; }
  [[nodiscard]] DeviceSpan<const std::int32_t> edge_numbers() const { return edge_numbers_; }
  [[nodiscard]] DeviceSpan<const std::int32_t> offsets() const { return offsets_; }

 private:
  DeviceBuffer<Segment<T>> edges_;
  DeviceBuffer<std::int32_t> edge_numbers_;
  DeviceBuffer<std::int32_t> offsets_;
};

}  // namespace transect
