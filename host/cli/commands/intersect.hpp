#pragma once

#include <span>
#include <string>

#include "cli/input/segment_input.hpp"
#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"
#include "transect/rules/records.hpp"

namespace transect::cli {

struct IntersectOptions {
  std::string a;
  std::string b;
};

void run_intersect(const IntersectOptions& options, Destination& destination, Job& job);

[[nodiscard]] Buffer<Intersection<double>> intersect_rows(const Context& context,
                                                          const SegmentInput& a,
                                                          const SegmentInput& b);

/// A row for each pair, whose geometry is the segment from `a`.
void write_intersections(const SegmentInput& a, const SegmentInput& b,
                         std::span<const Intersection<double>> results, Destination& destination);

}  // namespace transect::cli
