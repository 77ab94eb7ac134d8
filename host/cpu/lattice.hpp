#pragma once

#include "runtime/workers.hpp"
#include "transect/buffer.hpp"
#include "transect/rules/raster_field.hpp"

// The steps of kernels/contours/lattice_steps.hpp, on the CPU.
namespace transect::cpu {

void write_lattice(const Workers& workers, const rules::AnySampleGrid& samples,
                   const rules::Resampling& how, void* values);

void thin_paths(const Workers& workers, Buffer<Point<double>>& coords,
                Buffer<std::int64_t>& offsets);

}  // namespace transect::cpu
