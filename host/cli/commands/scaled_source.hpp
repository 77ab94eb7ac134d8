#pragma once

#include "transect/stream.hpp"

namespace transect::cli {

/// The source with each sample multiplied in float64. Its voids stay voids.
[[nodiscard]] RasterSource scaled(RasterSource source, double factor);

}  // namespace transect::cli
