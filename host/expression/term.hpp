#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "transect/rules/program.hpp"

namespace transect::expression {

/// The code for a part of an expression. Its value ends up in the first free slot, unless it is
/// just a variable. Terms of constants alone are worked out at once.
class Term {
 public:
  static Term constant(double value);
  static Term variable(int slot);
  static Term apply(rules::Operation operation, std::vector<Term> operands);
  /// By squaring and multiplying.
  static Term power(Term base, int exponent);
  /// The operands are x, y and the seed.
  static Term fractal_noise(std::vector<Term> operands, int octaves);

  [[nodiscard]] std::optional<double> constant_value() const;
  /// The slots that its code uses, x and y included.
  [[nodiscard]] int slots() const { return slots_; }
  [[nodiscard]] std::vector<rules::Instruction> program() &&;

 private:
  class Builder;

  std::vector<rules::Instruction> code_;
  int result_ = rules::first_free_slot;
  int slots_ = rules::first_free_slot;
};

/// Moves terms into a vector. A braced list would copy them, making a long sum quadratic.
template <class... Terms>
std::vector<Term> list(Terms... terms) {
  std::vector<Term> result;
  (result.push_back(std::move(terms)), ...);
  return result;
}

}  // namespace transect::expression
