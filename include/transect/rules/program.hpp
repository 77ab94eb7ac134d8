#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "transect/functions.hpp"
#include "transect/rules/arithmetic.hpp"

// A compiled expression is a straight list of instructions over a few slots that hold a number
// each.
namespace transect::rules {

inline constexpr int x_slot = 0;
inline constexpr int y_slot = 1;
inline constexpr int first_free_slot = 2;  ///< The result ends up here.
inline constexpr int slot_count = 16;

enum class Operation : std::uint32_t {
  constant,
  copy,
  negate,
  add,
  subtract,
  multiply,
  divide,
  less,
  less_or_equal,
  equal,
  logical_not,
  logical_and,
  logical_or,
  choose,
  min,
  max,
  abs,
  floor,
  sqrt,
  hypot,
  sin,
  cos,
  exp,
  noise_octave
};

constexpr int operand_count(Operation operation) {
  using enum Operation;
  for (const Operation unary : {copy, negate, logical_not, abs, floor, sqrt, sin, cos, exp}) {
    if (operation == unary) return 1;
  }
  if (operation == choose || operation == noise_octave) return 3;
  return operation == constant ? 0 : 2;
}

struct Instruction {
  Operation operation;
  std::uint8_t target;
  std::uint8_t operands[3];  ///< Slots that hold a value, whether or not the operation uses it.
  double constant;
};

/// 1 or 0, or NaN if either number is.
TRANSECT_RULE double verdict(bool holds, double a, double b) {
  const double truth = holds ? 1.0 : 0.0;
  return (std::isnan(a) | std::isnan(b)) ? undefined<double> : truth;
}

/// Calls `run` with the function of three operands that the instruction stands for. Each has a type
/// of its own, so a loop within `run` is compiled for each.
template <class Run>
TRANSECT_RULE void with_meaning(const Instruction& instruction, const Run& run) {
  const double constant = instruction.constant;
  switch (instruction.operation) {
#define TRANSECT_MEANING(operation, value)                               \
  case Operation::operation:                                             \
    return run([=]([[maybe_unused]] double a, [[maybe_unused]] double b, \
                   [[maybe_unused]] double c) __attribute__((always_inline)) { return (value); })
    TRANSECT_MEANING(constant, constant);
    TRANSECT_MEANING(copy, a);
    TRANSECT_MEANING(negate, -a);
    TRANSECT_MEANING(add, a + b);
    TRANSECT_MEANING(subtract, a - b);
    TRANSECT_MEANING(multiply, a * b);
    TRANSECT_MEANING(divide, a / b);
    TRANSECT_MEANING(less, verdict(a < b, a, b));
    TRANSECT_MEANING(less_or_equal, verdict(a <= b, a, b));
    TRANSECT_MEANING(equal, verdict(a == b, a, b));
    TRANSECT_MEANING(logical_not, verdict(a == 0, a, a));
    // An operand that settles the answer does so even if the other is NaN.
    TRANSECT_MEANING(logical_and, ((a == 0) | (b == 0)) ? 0.0 : verdict(true, a, b));
    TRANSECT_MEANING(logical_or,
                     ((std::fabs(a) > 0) | (std::fabs(b) > 0)) ? 1.0 : verdict(false, a, b));
    TRANSECT_MEANING(choose, std::isnan(a) ? a : (a != 0 ? b : c));
    TRANSECT_MEANING(min, math::min(a, b));
    TRANSECT_MEANING(max, math::max(a, b));
    TRANSECT_MEANING(abs, math::abs(a));
    TRANSECT_MEANING(floor, math::floor(a));
    TRANSECT_MEANING(sqrt, math::sqrt(a));
    TRANSECT_MEANING(hypot, math::hypot(a, b));
    TRANSECT_MEANING(sin, math::sin(a));
    TRANSECT_MEANING(cos, math::cos(a));
    TRANSECT_MEANING(exp, math::exp(a));
    TRANSECT_MEANING(noise_octave, noise_octave(a, b, c, constant));
#undef TRANSECT_MEANING
  }
}

/// Processors differ in which NaN an operation gives, so a program returns only this one.
TRANSECT_RULE double with_one_nan(double value) {
  return std::isnan(value) ? undefined<double> : value;
}

TRANSECT_RULE double evaluate(const Instruction* code, int size, double x, double y) {
  double slots[slot_count];
  slots[x_slot] = x;
  slots[y_slot] = y;
  slots[first_free_slot] = undefined<double>;
  for (int i = 0; i < size; ++i) {
    const Instruction instruction = code[i];
    const double a = slots[instruction.operands[0]];
    const double b = slots[instruction.operands[1]];
    const double c = slots[instruction.operands[2]];
    with_meaning(instruction, [&](auto meaning) { slots[instruction.target] = meaning(a, b, c); });
  }
  return with_one_nan(slots[first_free_slot]);
}

}  // namespace transect::rules
