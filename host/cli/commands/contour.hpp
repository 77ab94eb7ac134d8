#pragma once

#include <optional>
#include <string>

#include "cli/commands/contour_levels.hpp"
#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"
#include "transect/isolines.hpp"

namespace transect::cli {

struct ContourOptions {
  std::string raster{};
  LevelOptions levels{};
  int band = 1;
  std::optional<double> input_nodata{};
  bool three_d = false;
  std::string elevation_name = "level";
};

void run_contour(const ContourOptions& options, Destination& destination, Job& job);

/// A frame around the outermost samples.
[[nodiscard]] Frame frame_of(const Raster& raster, const std::string& title);

/// A feature for each line. A picture colours a line by where its level lies in `range`.
void write_contours(const Lines& lines, const ContourOptions& options, const Crs& crs,
                    const Frame& frame, ValueRange range, Destination& destination);

}  // namespace transect::cli
