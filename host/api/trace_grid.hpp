#pragma once

#include "transect/rules/iso_grid.hpp"
#include "transect/trace.hpp"

namespace transect::detail {

/// Throws `InvalidInput` for options that make no grid, or one past the limits.
[[nodiscard]] rules::IsoGrid checked_grid(const TraceOptions& options);

}  // namespace transect::detail
