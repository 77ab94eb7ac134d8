#include "api/decimal_steps.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>
#include <vector>

namespace transect::detail {

DecimalSteps::Decimal::Decimal(double value) {
  std::array<char, 32> text{};
  std::to_chars(text.data(), &text.back(), std::abs(value), std::chars_format::scientific);
  const char* next = text.data();
  for (++exponent; *next != 'e'; ++next) {
    if (*next == '.') continue;
    digits = 10 * digits + (*next - '0');
    --exponent;
  }
  exponent += static_cast<int>(std::strtol(next + 1, nullptr, 10));
  if (value < 0) digits = -digits;
}

double DecimalSteps::operator[](std::int64_t k) const {
  // A product has up to 33 digits, and the sum one more.
  constexpr int most_digits = 34;
  const int exponent = std::min(offset_.exponent, interval_.exponent);
  std::vector<std::int64_t> places(std::abs(offset_.exponent - interval_.exponent) + most_digits);
  const auto add = [&](const Decimal& number, std::int64_t times) {
    std::int64_t* place = &places[number.exponent - exponent];
    for (std::int64_t rest = number.digits; rest != 0; rest /= 10) *place++ += rest % 10 * times;
  };
  add(offset_, 1);
  add(interval_, k);

  std::string text(places.size(), '0');
  const auto write_unless_negative = [&](int sign) {
    std::int64_t carry = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      carry += sign * places[i];
      const std::int64_t digit = (carry % 10 + 10) % 10;
      text[places.size() - 1 - i] = static_cast<char>('0' + digit);
      carry = (carry - digit) / 10;
    }
    return carry == 0;
  };
  const bool is_negative = !write_unless_negative(1) && write_unless_negative(-1);
  // Without a decimal point, the locale has no say.
  const double size = std::strtod((text + 'e' + std::to_string(exponent)).c_str(), nullptr);
  return is_negative ? -size : size;
}

}  // namespace transect::detail
