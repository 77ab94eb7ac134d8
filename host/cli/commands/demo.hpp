#pragma once

#include <string>

#include "cli/run/job.hpp"

namespace transect::cli {

/// Runs each operation on generated input, prints its rate, and leaves a picture of it in `folder`.
/// The pictures of an earlier run are replaced.
void run_demo(const std::string& folder, Job& job);

}  // namespace transect::cli
