#include "transect/levels.hpp"

#include <cmath>
#include <sstream>

#include "transect/error.hpp"

namespace transect {

std::vector<double> levels_at_interval(ValueRange range, double interval, double offset) {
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

  // The divisions round, so look a step further each way and keep what is really in the range.
  const double first = std::floor(range.min / interval - offset / interval) - 1;
  const double last = std::ceil(range.max / interval - offset / interval) + 1;
  if (!(std::fabs(first) < 0x1p52 && std::fabs(last) < 0x1p52)) {
    refuse("is too fine for float64 so far from the offset ", offset);
  }
  std::vector<double> levels;
  for (auto k = static_cast<std::int64_t>(first); k <= static_cast<std::int64_t>(last); ++k) {
    const double level = offset + static_cast<double>(k) * interval;
    const bool is_new = levels.empty() || level > levels.back();
    if (is_new && level >= range.min && level <= range.max) levels.push_back(level);
  }
  refuse_if_over(static_cast<double>(levels.size()), max_levels);
  return levels;
}

}  // namespace transect
