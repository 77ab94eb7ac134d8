#include "expression/evaluate.hpp"

#include <algorithm>

#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

/// Long enough to hide the dispatch, and short enough that all slots stay in a 32 KiB cache.
constexpr std::size_t points_per_block = 256;

void evaluate_block(std::span<const rules::Instruction> code, const double* x, const double* y,
                    std::size_t count, double* values) {
  alignas(64) double slots[rules::slot_count][points_per_block];
  const auto source = [&](int slot) -> const double* {
    if (slot == rules::x_slot) return x;
    return slot == rules::y_slot ? y : slots[slot];
  };
  for (const rules::Instruction& instruction : code) {
    const double* a = source(instruction.operands[0]);
    const double* b = source(instruction.operands[1]);
    const double* c = source(instruction.operands[2]);
    double* target = slots[instruction.target];
    rules::with_meaning(instruction, [=](auto meaning) __attribute__((always_inline)) {
#pragma GCC ivdep
      for (std::size_t i = 0; i < count; ++i) target[i] = meaning(a[i], b[i], c[i]);
    });
  }
  std::transform(slots[rules::first_free_slot], slots[rules::first_free_slot] + count, values,
                 [](double value) { return rules::with_one_nan(value); });
}

}  // namespace

void evaluate(std::span<const rules::Instruction> code, InstructionSet instruction_set,
              const double* x, const double* y, std::size_t count, double* values) {
  vectorised(instruction_set, [=] {
    for (std::size_t at = 0; at < count; at += points_per_block) {
      evaluate_block(code, x + at, y + at, std::min(points_per_block, count - at), values + at);
    }
  });
}

}  // namespace transect::cpu
