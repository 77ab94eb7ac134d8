#include "cli/commands/contour_levels.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "cli/number_text.hpp"
#include "transect/error.hpp"
#include "transect/levels.hpp"

namespace transect::cli {
namespace {

/// base^k for k = 0, 1, 2 and so on. A band of the values below 1 starts at the lowest of them.
std::vector<double> powers_within(ValueRange range, double base, bool bands) {
  std::vector<double> levels;
  if (bands && range.min < 1) levels.push_back(range.min);
  // The logarithms round, so start one lower.
  const double first = range.min > base ? std::floor(std::log(range.min) / std::log(base)) - 1 : 0;
  for (std::size_t step = 0; step <= max_levels; ++step) {
    const double level = std::pow(base, std::max(first, 0.0) + static_cast<double>(step));
    if (level <= range.min) levels.clear();
    if (level <= range.max || bands) levels.push_back(level);
    if (level > range.max) return levels;
  }
  throw InvalidInput("a base of " + number_text(base) + " gives more than " +
                     std::to_string(max_levels) + " levels");
}

void require(bool holds, const char* rule) {
  if (!holds) throw InvalidInput(rule);
}

}  // namespace

void add_level_options(CLI::App& command, LevelOptions& levels) {
  CLI::Option* const interval =
      command.add_option("--interval", levels.interval, "Levels this far apart")
          ->transform(exact_number());
  command.add_option("--offset", levels.offset, "The level that the intervals start from")
      ->transform(exact_number())
      ->needs(interval);
  command.add_option("--levels", levels.listed, "These levels, besides any others")
      ->transform(exact_number())
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B,C");
  command.add_option("--exp-base", levels.exp_base, "Levels 1, N, N^2 and so on")
      ->type_name("N")
      ->transform(exact_number())
      ->excludes(interval);
}

void check_level_options(const LevelOptions& options, bool bands) {
  const auto finite = [](double value) { return std::isfinite(value); };
  const auto finite_above = [&](std::optional<double> value, double bound) {
    return !value || (finite(*value) && *value > bound);
  };
  require(options.needs_range() || !options.listed.empty(),
          "contour needs one of --interval, --levels and --exp-base");
  require(finite_above(options.interval, 0), "--interval must be finite and above 0");
  require(finite_above(options.exp_base, 1), "--exp-base must be finite and above 1");
  require(finite(options.offset), "--offset must be finite");
  const std::vector<double>& listed = options.listed;
  require(std::ranges::none_of(listed, [](double level) { return std::isnan(level); }),
          "--levels cannot be nan");
  require(bands || std::ranges::all_of(listed, finite),
          "--levels must be finite, except with --polygonize");
  require(!bands || options.needs_range() || std::ranges::min(listed) < std::ranges::max(listed),
          "--polygonize gives the bands between the --levels, so it needs two; -inf and inf are "
          "allowed");
}

std::vector<double> levels_for_range(const LevelOptions& options, ValueRange range, bool bands) {
  try {
    const auto at_interval = bands ? band_levels_at_interval : levels_at_interval;
    std::vector<double> levels = options.exp_base
                                     ? powers_within(range, *options.exp_base, bands)
                                     : at_interval(range, *options.interval, options.offset);
    levels.insert(levels.end(), options.listed.begin(), options.listed.end());
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    return levels;
  } catch (const InvalidInput& error) {
    // The usual cause is a nodata value that the file does not declare.
    const std::string extreme =
        number_text(std::abs(range.min) > std::abs(range.max) ? range.min : range.max);
    throw InvalidInput(std::string(error.what()) + "; if the value " + extreme +
                       " marks missing data, add --input-nodata " + extreme);
  }
}

}  // namespace transect::cli
