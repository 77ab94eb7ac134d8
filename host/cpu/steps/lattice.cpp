#include "cpu/lattice.hpp"

#include "kernels/contours/lattice_steps.hpp"

namespace transect::cpu {

void write_lattice(const Workers& workers, const rules::AnySampleGrid& samples,
                   const rules::Resampling& how, void* values) {
  steps::Executor executor{workers};
  steps::write_lattice(executor, samples, how, values);
}

void thin_paths(const Workers& workers, Buffer<Point<double>>& coords,
                Buffer<std::int64_t>& offsets) {
  steps::Executor executor{workers};
  steps::thin_paths(executor, coords, offsets);
}

}  // namespace transect::cpu
