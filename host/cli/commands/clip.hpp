#pragma once

#include <span>

#include "cli/input/ring_input.hpp"
#include "cli/input/segment_input.hpp"
#include "cli/output/destination.hpp"
#include "transect/context.hpp"
#include "transect/convex_polygons.hpp"
#include "transect/rules/records.hpp"

namespace transect::cli {

/// Throws `FileError`, with the polygon's number, for one that is not convex.
[[nodiscard]] ConvexPolygons<double> check_convex(const RingInput& polygons);

/// Clips every segment against the only polygon, or segment i against polygon i.
[[nodiscard]] Buffer<Clip<double>> clip_rows(const Context& context, const SegmentInput& segments,
                                             const ConvexPolygons<double>& polygons);

/// A row for each segment, whose geometry is the part in the polygon or, without a hit, all of it.
void write_clips(const SegmentInput& segments, const RingInput& polygons,
                 std::span<const Clip<double>> results, Destination& destination);

}  // namespace transect::cli
