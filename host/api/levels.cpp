#include "transect/levels.hpp"

#include <cmath>
#include <sstream>

#include "api/decimal_steps.hpp"
#include "transect/error.hpp"

namespace transect {
namespace {

/// The levels within the range, and the nearest one beyond each end.
std::vector<double> levels_around(ValueRange range, double interval, double offset) {
  const auto refuse = [&](const auto&... cause) {
    std::ostringstream message;
    message << "an interval of " << interval << " over values from " << range.min << " to "
            << range.max << ' ';
    (message << ... << cause);
    throw InvalidInput(message.str());
  };
  if (!(interval > 0) || !std::isfinite(interval)) refuse("is not a positive, finite number");
  if (!std::isfinite(offset)) refuse("needs a finite offset");
  if (!std::isfinite(range.min) || !std::isfinite(range.max) || range.min > range.max) {
    refuse("needs a finite range, its lower end first");
  }
  const auto refuse_if_over = [&](double count, double limit) {
    if (count > limit) refuse("would give ", count, " levels; the limit is ", max_levels);
  };
  refuse_if_over(std::floor(range.max / interval - range.min / interval), max_levels + 1);

  // The divisions round, so look further each way and go by the levels themselves.
  const double first = std::floor(range.min / interval - offset / interval) - 2;
  const double last = std::ceil(range.max / interval - offset / interval) + 2;
  if (!(std::fabs(first) < 0x1p52 && std::fabs(last) < 0x1p52)) {
    refuse("is too fine for float64 so far from the offset ", offset);
  }
  const detail::DecimalSteps steps(offset, interval);
  std::vector<double> levels;
  for (auto k = static_cast<std::int64_t>(first); k <= static_cast<std::int64_t>(last); ++k) {
    const double level = steps[k];
    if (!levels.empty() && levels.back() > range.max) break;
    if (level < range.min) levels.clear();
    if (levels.empty() || level > levels.back()) levels.push_back(level);
  }
  if (levels.front() >= range.min || levels.back() <= range.max) {
    refuse("is too fine for float64 so far from the offset ", offset);
  }
  refuse_if_over(static_cast<double>(levels.size() - 2), max_levels);
  return levels;
}

}  // namespace

std::vector<double> levels_at_interval(ValueRange range, double interval, double offset) {
  const std::vector<double> levels = levels_around(range, interval, offset);
  return {levels.begin() + 1, levels.end() - 1};
}

std::vector<double> band_levels_at_interval(ValueRange range, double interval, double offset) {
  std::vector<double> levels = levels_around(range, interval, offset);
  if (levels[1] == range.min) levels.erase(levels.begin());
  return levels;
}

}  // namespace transect
