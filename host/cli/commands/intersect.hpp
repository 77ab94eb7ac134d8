#pragma once

#include <span>
#include <vector>

#include "cli/input/segment_input.hpp"
#include "cli/output/destination.hpp"
#include "transect/context.hpp"
#include "transect/rules/records.hpp"

namespace transect::cli {

/// The fields that say how two segments meet, and their values.
[[nodiscard]] std::vector<Field> pair_fields();
void set_pair_values(std::vector<Value>& values, std::size_t a, std::size_t b,
                     const Intersection<double>& result);

[[nodiscard]] Buffer<Intersection<double>> intersect_rows(const Context& context,
                                                          const SegmentInput& a,
                                                          const SegmentInput& b);

/// A row for each pair, whose geometry is the segment from `a`.
void write_intersections(const SegmentInput& a, const SegmentInput& b,
                         std::span<const Intersection<double>> results, Destination& destination);

}  // namespace transect::cli
