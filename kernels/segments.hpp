#pragma once

#include "stream.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::TRANSECT_KERNELS {

/// One passage of one level through one cell.
struct alignas(16) CellSegment {
  rules::GridPoint cell;
  std::int32_t level;
  std::uint16_t entry;
  std::uint16_t exit;

  [[nodiscard]] TRANSECT_RULE rules::GridEdge entry_edge() const {
    return rules::edge_of(cell, entry);
  }
  [[nodiscard]] TRANSECT_RULE rules::GridEdge exit_edge() const {
    return rules::edge_of(cell, exit);
  }
};

/// All segments, numbered by cell and then by level, and each one's successor on its line.
struct SegmentGraph {
  DeviceBuffer<CellSegment> segments;
  DeviceBuffer<std::uint32_t> next;
};

/// Throws `InvalidInput` if there are 2^31 segments or more.
[[nodiscard]] SegmentGraph link_segments(Stream& stream, const rules::AnyRasterField& raster);

}  // namespace transect::TRANSECT_KERNELS
