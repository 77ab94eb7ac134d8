#pragma once

#include "kernels/contours/bit_grid.hpp"
#include "kernels/contours/segments.hpp"
#include "kernels/trace/iso_sampling.hpp"
#include "transect/rules/iso_grid.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The segments of every boundary that the coarse grid or the border sees.
[[nodiscard]] LinkedSegments find_segments(Executor& executor, const Sample& sample,
                                           const rules::IsoGrid& grid);

/// Follows on the fine grid every boundary that crosses a flagged coarse edge. There are two rows
/// of flags for each row of coarse samples: for the edges that run right, then for those that run
/// down. The segments are sorted by cell.
[[nodiscard]] Scratch<CellSegment> follow_boundaries(Executor& executor, const Sample& sample,
                                                     const rules::IsoGrid& grid,
                                                     CountedFlags flags);

}  // namespace transect::TRANSECT_EXECUTOR
