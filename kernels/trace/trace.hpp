#pragma once

#include "kernels/trace/iso_sampling.hpp"
#include "transect/rules/iso_grid.hpp"
#include "transect/trace.hpp"

namespace transect::TRANSECT_EXECUTOR {

[[nodiscard]] BasicRegion<executor_memory> trace_region(Executor& executor, const Sample& sample,
                                                        const rules::IsoGrid& grid);

}  // namespace transect::TRANSECT_EXECUTOR
