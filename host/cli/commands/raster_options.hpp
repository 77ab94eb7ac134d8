#pragma once

#include "cli/arguments/values.hpp"
#include "cli/input/band_choice.hpp"

namespace transect::cli {

/// The options that pick one band of a raster.
void add_band_options(CLI::App& command, BandChoice& band);

/// Those, and the ones that only contours take.
void add_raster_options(CLI::App& command, BandChoice& band);

}  // namespace transect::cli
