#pragma once

#include <span>

#include "transect/context.hpp"
#include "transect/rules/program.hpp"
#include "transect/rules/sample_points.hpp"

namespace transect::cpu {

/// What `rules::evaluate` gives at each of the points, on the calling thread. A grid has whole
/// rows.
void evaluate(std::span<const rules::Instruction> code, InstructionSet instruction_set,
              const rules::SamplePoints& points);

}  // namespace transect::cpu
