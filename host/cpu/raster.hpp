#pragma once

#include <memory>

#include "cpu/field.hpp"
#include "runtime/workers.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::cpu {

/// Its `place` throws `InvalidInput` for an edge that is too crowded.
[[nodiscard]] std::unique_ptr<Field> make_field(const rules::AnyRasterField& raster,
                                                InstructionSet instruction_set);

[[nodiscard]] rules::Extremes<double> extremes(const Workers& workers,
                                               const rules::AnySampleGrid& samples);

}  // namespace transect::cpu
