#pragma once

#include "transect/vectorised.hpp"

namespace transect::polygon {

/// Runs `work()` with this processor's vectors and fused multiply-add. This layer's results do not
/// depend on them, so its deep loops need no context.
template <class Work>
void with_widest_instructions(const Work& work) {
  static const InstructionSet widest = instruction_sets().back();
  cpu::vectorised(widest, work);
}

}  // namespace transect::polygon
