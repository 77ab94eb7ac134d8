#pragma once

#include "kernels/executor.hpp"
#include "transect/rules/raster_field.hpp"

// The steps before and after contouring on a lattice that is not the raster's own grid.
namespace transect::TRANSECT_EXECUTOR {

/// Writes the lattice's values, with NaN for voids: float64 if it is refined, and otherwise the
/// samples' `rules::Value`.
void write_lattice(Executor& executor, const rules::AnySampleGrid& samples,
                   const rules::Resampling& how, void* values);

/// Takes the vertices that are `rules::dropped` out of lines or rings. Waits.
void thin_paths(Executor& executor, Result<Point<double>>& coords, Result<std::int64_t>& offsets);

}  // namespace transect::TRANSECT_EXECUTOR
