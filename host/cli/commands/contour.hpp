#pragma once

#include <optional>
#include <string>

#include "cli/commands/contour_levels.hpp"
#include "cli/commands/contour_writer.hpp"
#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

struct ContourOptions {
  std::string raster{};
  int band = 1;
  std::optional<double> input_nodata{};
  LevelOptions levels{};
  ContourLayout layout{};
  std::optional<double> simplify{};  ///< The tolerance.
};

void run_contour(const ContourOptions& options, Destination& destination, Job& job);

}  // namespace transect::cli
