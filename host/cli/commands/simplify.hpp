#pragma once

#include <string>

#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

struct SimplifyCommandOptions {
  std::string input{};
  double tolerance = 0;
  bool plain = false;
};

void run_simplify(const SimplifyCommandOptions& options, Destination& destination, Job& job);

}  // namespace transect::cli
