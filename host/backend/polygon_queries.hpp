#pragma once

#include <optional>

#include "backend/index.hpp"
#include "transect/polygon_view.hpp"
#include "transect/rules/winding.hpp"

// The queries of a `PolygonIndex`, in the manner of queries.hpp.
namespace transect::detail {

template <Memory Where>
struct RingArrays {
  BufferIn<Where, Point<double>> vertices;
  BufferIn<Where, Box> chain_boxes;
  BufferIn<Where, std::int64_t> offsets;
  BufferIn<Where, std::uint32_t> polygons;
};

template <Memory Where>
struct PolygonsContaining {
  using Result = std::optional<Found<Where, std::int32_t>>;
  const Index<double, Where>& boxes;  ///< Of the rings, none of which is empty.
  rules::ChainedRings rings;
  const std::int64_t* ring_offsets;
  const std::uint32_t* ring_polygons;
  Fill fill;
  const Point<double>* points;
  Pass pass;
  bool lowest_only;  ///< In place of pairs, give a record for each point.
};

}  // namespace transect::detail
