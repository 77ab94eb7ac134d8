#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/buffer.hpp"
#include "transect/device_memory.hpp"
#include "transect/rules/geometry.hpp"

namespace transect {

/// A flat batch of polygons, laid out as GeoArrow's. Use `Polygons` or `DevicePolygons`.
///
/// In results, a polygon's first ring is its shell and runs counter-clockwise, the others are holes
/// and run clockwise, and each ring ends with its first vertex.
template <Memory Where>
struct BasicPolygons {
  BufferIn<Where, Point<double>> coords;
  BufferIn<Where, std::int64_t>
      ring_offsets;  ///< Where each ring starts in `coords`, then their end.
  BufferIn<Where, std::int64_t>
      polygon_offsets;  ///< Where each polygon starts among the rings, likewise.

  [[nodiscard]] std::size_t size() const {
    return polygon_offsets.size() == 0 ? 0 : polygon_offsets.size() - 1;
  }
};

using Polygons = BasicPolygons<Memory::host>;
using DevicePolygons = BasicPolygons<Memory::device>;

[[nodiscard]] inline Polygons download(const Context& context, const DevicePolygons& polygons) {
  return {download(context, polygons.coords), download(context, polygons.ring_offsets),
          download(context, polygons.polygon_offsets)};
}

}  // namespace transect
