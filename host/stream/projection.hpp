#pragma once

#include "backend/lattice.hpp"
#include "runtime/workers.hpp"
#include "stream/shape_batch.hpp"
#include "transect/finish.hpp"

// Moving contours to the output's coordinates. Each throws `InvalidInput` for a point that has
// none.
namespace transect::stream {

void project_points(const FinishOptions& finish, std::span<Point<double>> points);

/// A border that is straight in the raster may bend, so it is first given a vertex at each sample.
/// So is a line that runs close beside it.
void project_shapes(const Workers& workers, const FinishOptions& finish,
                    const detail::Lattice& lattice, ShapeBatch& batch);

}  // namespace transect::stream
