#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"
#include "transect/trace.hpp"

namespace transect::cli {

struct TraceCommandOptions {
  std::string expression{};
  std::vector<double> bounds{};      ///< x0, y0, x1, y1.
  std::vector<double> cell{};        ///< A side, or a width and a height.
  TraceOptions grid{};               ///< Its bounds and cell are taken from the above.
  std::optional<double> simplify{};  ///< The tolerance.
};

void run_trace(const TraceCommandOptions& options, Destination& destination, Job& job);

}  // namespace transect::cli
