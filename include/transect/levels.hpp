#pragma once

#include <cstddef>
#include <vector>

#include "transect/raster.hpp"

namespace transect {

/// The most levels in one call.
inline constexpr std::size_t max_levels = 100'000;

/// Every level offset + k * interval within the closed range, ascending. Each is the float64
/// nearest to that sum in decimals, so an interval of 0.1 gives 0.3. Throws `InvalidInput`, at
/// once, if there would be more than `max_levels` or the interval is not positive.
[[nodiscard]] std::vector<double> levels_at_interval(ValueRange range, double interval,
                                                     double offset = 0);

/// The same levels, and where needed one more at each end, so that the bands between them hold the
/// whole range.
[[nodiscard]] std::vector<double> band_levels_at_interval(ValueRange range, double interval,
                                                          double offset = 0);

}  // namespace transect
