#pragma once

#include <string>

#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

struct InspectOptions {
  std::string input{};
};

void run_inspect(const InspectOptions& options, Destination& destination, Job& job);

}  // namespace transect::cli
