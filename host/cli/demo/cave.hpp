#pragma once

#include "cli/output/staged_output.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

/// Traces a cave, simplifies it, cuts it into convex pieces and finds what its lamps light, exactly
/// and with a million rays. Prints the rate of each step, and draws the result.
void show_cave(Job& job, StagedOutput& picture);

}  // namespace transect::cli
