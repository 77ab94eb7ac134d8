#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "support/grid.hpp"
#include "support/random.hpp"
#include "transect/iso_function.hpp"

namespace transect::test {

/// Every pair of awkward numbers, then random points of all sizes. The count suits no vector width.
struct AwkwardPoints {
  std::vector<double> x;
  std::vector<double> y;

  AwkwardPoints() {
    const double awkward[] = {0,      -0.0,    1,        -1,        0.5,
                              -2.5,   709.9,   -740,     5e-324,    0x1p47,
                              0x1p52, 1.7e308, infinity, -infinity, not_a_number};
    for (const double first : awkward) {
      for (const double second : awkward) {
        x.push_back(first);
        y.push_back(second);
      }
    }
    Random random(1);
    while (x.size() < 3001) {
      const double size = std::ldexp(1, random.integer(-20, 55));
      x.push_back(random.real(-size, size));
      y.push_back(random.real(-size, size));
    }
  }

  [[nodiscard]] std::vector<double> values(const IsoFunction& f, InstructionSet set) const {
    std::vector<double> result(x.size());
    f.evaluate(set, x.data(), y.data(), x.size(), result.data());
    return result;
  }
};

/// The same for all NaNs.
inline std::uint64_t value_bits(double value) {
  return std::bit_cast<std::uint64_t>(std::isnan(value) ? not_a_number : value);
}

}  // namespace transect::test
