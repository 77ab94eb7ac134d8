#include "expression/evaluate.hpp"

#include <algorithm>

#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

/// Long enough to hide the dispatch, and short enough that the usual slots stay in a 32 KiB cache.
constexpr std::size_t points_per_block = 256;

/// A bit for each slot that an instruction reads.
unsigned slots_read(const rules::Instruction& instruction) {
  unsigned slots = 0;
  for (int i = 0; i < rules::operand_count(instruction.operation); ++i) {
    slots |= 1U << instruction.operands[i];
  }
  return slots;
}

/// Runs code on one block of points after another, none longer than the first. A value that is the
/// same for every block is worked out once, and one that is the same within a block once for each.
class Blocks {
 public:
  /// In the rows of a grid, x is the same for every block and y is one number.
  Blocks(std::span<const rules::Instruction> code, bool are_rows)
      : code_(code), are_rows_(are_rows) {}

  void run(const double* x, const double* y, std::size_t count, double* values) {
    constexpr unsigned x_bit = 1U << rules::x_slot;
    constexpr unsigned y_bit = 1U << rules::y_slot;
    unsigned differ_between = are_rows_ ? y_bit : x_bit | y_bit;
    unsigned differ_within = are_rows_ ? x_bit : x_bit | y_bit;
    if (are_rows_) y = std::fill_n(slots_[rules::y_slot], count, *y) - count;
    const double* held[rules::slot_count]{x, y};
    std::size_t pins = 0;
    for (const rules::Instruction& instruction : code_) {
      const unsigned read = slots_read(instruction);
      const bool pinned = (read & differ_between) == 0 && pins < std::size(pinned_);
      const bool uniform = (read & differ_within) == 0;
      double* target = pinned ? pinned_[pins++] : slots_[instruction.target];
      if (!pinned || is_first_) {
        apply(instruction, held, uniform ? 1 : count, target);
        if (uniform) std::fill_n(target, count, double{*target});
      }
      held[instruction.target] = target;
      const unsigned bit = 1U << instruction.target;
      differ_between = pinned ? differ_between & ~bit : differ_between | bit;
      differ_within = uniform ? differ_within & ~bit : differ_within | bit;
    }
    std::transform(held[rules::first_free_slot], held[rules::first_free_slot] + count, values,
                   [](double value) { return rules::with_one_nan(value); });
    is_first_ = false;
  }

 private:
  static void apply(const rules::Instruction& instruction, const double* const* held,
                    std::size_t count, double* target) {
    const double* a = held[instruction.operands[0]];
    const double* b = held[instruction.operands[1]];
    const double* c = held[instruction.operands[2]];
    rules::with_meaning(instruction, [=](auto meaning) __attribute__((always_inline)) {
#pragma GCC ivdep
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) target[i] = meaning(a[i], b[i], c[i]);
    });
  }

  alignas(64) double slots_[rules::slot_count][points_per_block];
  alignas(64) double pinned_[24][points_per_block];
  std::span<const rules::Instruction> code_;
  bool are_rows_;
  bool is_first_ = true;
};

}  // namespace

void evaluate(std::span<const rules::Instruction> code, InstructionSet instruction_set,
              const rules::SamplePoints& points) {
  const bool is_grid = points.columns != 0;
  const std::size_t width = is_grid ? points.columns : points_per_block;
  vectorised(instruction_set, [&] {
    for (std::size_t column = 0; column < width; column += points_per_block) {
      Blocks blocks(code, is_grid);
      for (std::size_t row = 0, at = column; at < points.size; ++row, at += width) {
        blocks.run(points.x + (is_grid ? column : at), points.y + (is_grid ? row : at),
                   std::min({points_per_block, width - column, points.size - at}),
                   points.values + at);
      }
    }
  });
}

}  // namespace transect::cpu
