#include "transect/expression.hpp"

#include "expression/parser.hpp"

namespace transect {

Expression::Expression(std::string_view text) : code_(expression::parse(text).program()) {}

double Expression::operator()(double x, double y) const {
  return rules::evaluate(code_.data(), static_cast<int>(code_.size()), x, y);
}

}  // namespace transect
