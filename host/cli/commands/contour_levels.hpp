#pragma once

#include <optional>
#include <vector>

#include "cli/arguments/values.hpp"
#include "transect/raster.hpp"

namespace transect::cli {

/// The listed levels join those of an interval or a base.
struct LevelOptions {
  std::optional<double> interval{};
  double offset = 0;
  std::vector<double> listed{};
  std::optional<double> exp_base{};

  [[nodiscard]] bool needs_range() const { return interval || exp_base; }
};

void add_level_options(CLI::App& command, LevelOptions& levels);

/// Throws `InvalidInput` for options that are wrong whatever the raster holds.
void check_level_options(const LevelOptions& options, bool bands);

/// The listed levels, and those that an interval or a base gives for values in this range; for
/// bands, with those that it takes to cover the range. Throws `InvalidInput` if there would be too
/// many.
[[nodiscard]] std::vector<double> levels_for_range(const LevelOptions& options, ValueRange range,
                                                   bool bands);

}  // namespace transect::cli
