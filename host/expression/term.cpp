#include "expression/term.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

namespace transect::expression {

using rules::first_free_slot;
using rules::Operation;

/// Starts a term with the code of its operands, each of which leaves its value in a slot of its
/// own.
class Term::Builder {
 public:
  using Slots = std::array<int, 3>;

  /// The operand that needs the most slots goes first, while most are free (Sethi and Ullman, "The
  /// Generation of Optimal Code for Arithmetic Expressions"). So the slots that a term needs grow
  /// with the logarithm of its length, whatever its nesting.
  explicit Builder(std::vector<Term> operands) {
    std::vector<std::size_t> order(operands.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t i) { return operands[i].slots_; });
    for (const std::size_t i : order) {
      all_constant_ = all_constant_ && operands[i].constant_value();
      operands_[i] = append(std::move(operands[i]));
    }
  }

  [[nodiscard]] Slots operands() const { return operands_; }
  int take_slot() { return next_slot_++; }

  void emit(Operation operation, int target, Slots from, double constant = 0) {
    const auto byte = [](int slot) { return static_cast<std::uint8_t>(slot); };
    term_.code_.push_back(
        {operation, byte(target), {byte(from[0]), byte(from[1]), byte(from[2])}, constant});
    term_.slots_ = std::max(term_.slots_, target + 1);
  }

  /// The last instruction gives the term's value.
  Term finish() {
    term_.code_.back().target = first_free_slot;
    if (!all_constant_) return std::move(term_);
    const auto size = static_cast<int>(term_.code_.size());
    return constant(rules::evaluate(term_.code_.data(), size, 0, 0));
  }

 private:
  int append(Term operand) {
    if (operand.code_.empty()) return operand.result_;
    const int shift = next_slot_ - first_free_slot;
    if (shift == 0) {
      term_ = std::move(operand);
      return take_slot();
    }
    const auto shifted = [&](int slot) { return slot < first_free_slot ? slot : slot + shift; };
    for (const auto& [operation, target, from, constant] : operand.code_) {
      emit(operation, shifted(target), {shifted(from[0]), shifted(from[1]), shifted(from[2])},
           constant);
    }
    return take_slot();
  }

  Term term_;
  Slots operands_{};
  int next_slot_ = first_free_slot;
  bool all_constant_ = true;
};

Term Term::constant(double value) {
  Term term;
  term.code_.push_back({Operation::constant, first_free_slot, {}, value});
  term.slots_ = first_free_slot + 1;
  return term;
}

Term Term::variable(int slot) {
  Term term;
  term.result_ = slot;
  return term;
}

Term Term::apply(Operation operation, std::vector<Term> operands) {
  Builder builder(std::move(operands));
  builder.emit(operation, first_free_slot, builder.operands());
  return builder.finish();
}

Term Term::power(Term base, int exponent) {
  if (exponent == 0) return constant(1);
  if (exponent == 1) return base;
  if (exponent < 0) {
    return apply(Operation::divide, list(constant(1), power(std::move(base), -exponent)));
  }
  Builder builder(list(std::move(base)));
  const int factor = builder.operands()[0];
  const int product = builder.take_slot();
  int so_far = factor;
  for (unsigned bit = std::bit_floor(static_cast<unsigned>(exponent)) / 2; bit != 0; bit /= 2) {
    builder.emit(Operation::multiply, product, {so_far, so_far});
    if ((exponent & bit) != 0) builder.emit(Operation::multiply, product, {product, factor});
    so_far = product;
  }
  return builder.finish();
}

Term Term::fractal_noise(std::vector<Term> operands, int octaves) {
  Builder builder(std::move(operands));
  const int sum = builder.take_slot();
  const int octave = builder.take_slot();
  builder.emit(Operation::noise_octave, sum, builder.operands(), 1);
  for (int i = 1; i < octaves; ++i) {
    builder.emit(Operation::noise_octave, octave, builder.operands(), 1 << i);
    builder.emit(Operation::add, sum, {sum, octave});
  }
  return builder.finish();
}

std::optional<double> Term::constant_value() const {
  if (code_.size() != 1 || code_[0].operation != Operation::constant) return std::nullopt;
  return code_[0].constant;
}

std::vector<rules::Instruction> Term::program() && {
  if (code_.empty()) return apply(Operation::copy, list(std::move(*this))).code_;
  return std::move(code_);
}

}  // namespace transect::expression
