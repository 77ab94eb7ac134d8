#pragma once

#include "cli/input/table.hpp"
#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

/// `join --within`: the pairs of points or segments that are at most a distance apart, or just
/// their number. Without a path for B, A is joined with itself.
void join_within(const TableFile& a_file, const TableFile& b_file, double distance, bool count,
                 Destination& destination, Job& job);

}  // namespace transect::cli
