#pragma once

#include "iso_sampling.hpp"
#include "transect/rules/iso_grid.hpp"
#include "transect/trace.hpp"

namespace transect::TRANSECT_KERNELS {

[[nodiscard]] ResultOf<BasicRegion> trace_region(Stream& stream, const Sample& sample,
                                                 const rules::IsoGrid& grid);

}  // namespace transect::TRANSECT_KERNELS
