#pragma once

#include "kernels/contours/segments.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::TRANSECT_EXECUTOR {

struct RasterCells {
  ActiveCells active;
  Scratch<rules::BorderSide> border;  ///< Empty unless asked for.
};

/// Reads every sample once. The raster is a stack of panes of `pane_rows` rows each.
[[nodiscard]] RasterCells find_cells(Executor& executor, const rules::AnyRasterField& raster,
                                     std::int32_t pane_rows, bool with_border);

}  // namespace transect::TRANSECT_EXECUTOR
