#pragma once

#include <ogr_api.h>

namespace transect::cli {

/// A Shapefile holds real numbers as text with fixed decimals. This widens such a field, if need
/// be, so that `value` reads back the same. False if no width would do.
[[nodiscard]] bool widen_for(double value, OGRLayerH layer, int field);

}  // namespace transect::cli
