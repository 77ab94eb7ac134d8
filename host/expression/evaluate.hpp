#pragma once

#include <cstddef>
#include <span>

#include "transect/context.hpp"
#include "transect/rules/program.hpp"

namespace transect::cpu {

/// What `rules::evaluate` gives at each of the points, on the calling thread.
void evaluate(std::span<const rules::Instruction> code, InstructionSet instruction_set,
              const double* x, const double* y, std::size_t count, double* values);

}  // namespace transect::cpu
