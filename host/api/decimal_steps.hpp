#pragma once

#include <cstdint>

namespace transect::detail {

/// The numbers offset + k * interval, in decimal arithmetic. Each of the two is taken as its
/// shortest decimal, which is what its user typed.
class DecimalSteps {
 public:
  /// Both are finite.
  DecimalSteps(double offset, double interval) : offset_(offset), interval_(interval) {}

  /// The nearest float64. The size of k is under 2^53.
  [[nodiscard]] double operator[](std::int64_t k) const;

 private:
  /// digits * 10^exponent
  struct Decimal {
    explicit Decimal(double value);

    std::int64_t digits = 0;
    int exponent = 0;
  };

  Decimal offset_;
  Decimal interval_;
};

}  // namespace transect::detail
