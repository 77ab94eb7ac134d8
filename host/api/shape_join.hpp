#pragma once

#include "api/polygon_index_state.hpp"
#include "api/shape_batch.hpp"
#include "transect/matches.hpp"

namespace transect::detail {

/// As `PolygonIndex::join`.
template <Memory Where>
[[nodiscard]] Matches<Where> join_shapes(PolygonIndexState& index, const ShapeBatch<Where>& queries,
                                         const Page& page);

}  // namespace transect::detail
