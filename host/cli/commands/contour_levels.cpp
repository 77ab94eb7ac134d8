#include "cli/commands/contour_levels.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "cli/number_text.hpp"
#include "transect/error.hpp"
#include "transect/levels.hpp"

namespace transect::cli {
namespace {

/// base^k for k = 0, 1, 2 and so on.
std::vector<double> powers_within(ValueRange range, double base) {
  std::vector<double> levels;
  const double first = range.min > 1 ? std::floor(std::log(range.min) / std::log(base)) : 0;
  for (std::size_t step = 0; step <= max_levels; ++step) {
    const double level = std::pow(base, first + static_cast<double>(step));
    if (level > range.max) return levels;
    levels.push_back(level);
  }
  throw InvalidInput("a base of " + number_text(base) + " gives more than " +
                     std::to_string(max_levels) + " levels");
}

void require(bool holds, const char* rule) {
  if (!holds) throw InvalidInput(rule);
}

}  // namespace

void check_level_options(const LevelOptions& options) {
  const auto finite = [](double value) { return std::isfinite(value); };
  const auto finite_above = [&](std::optional<double> value, double bound) {
    return !value || (finite(*value) && *value > bound);
  };
  require(options.interval || options.exp_base || !options.listed.empty(),
          "contour needs one of --interval, --levels and --exp-base");
  require(finite_above(options.interval, 0), "--interval must be finite and above 0");
  require(finite_above(options.exp_base, 1), "--exp-base must be finite and above 1");
  require(finite(options.offset), "--offset must be finite");
  require(std::ranges::all_of(options.listed, finite), "--levels must be finite");
}

std::vector<double> choose_levels(const LevelOptions& options, ValueRange range) {
  try {
    if (options.interval) return levels_at_interval(range, *options.interval, options.offset);
    if (options.exp_base) return powers_within(range, *options.exp_base);
  } catch (const InvalidInput& error) {
    // The usual cause is a nodata value that the file does not declare.
    const std::string extreme =
        number_text(std::abs(range.min) > std::abs(range.max) ? range.min : range.max);
    throw InvalidInput(std::string(error.what()) + "; if the value " + extreme +
                       " marks missing data, add --input-nodata " + extreme);
  }
  return options.listed;
}

}  // namespace transect::cli
