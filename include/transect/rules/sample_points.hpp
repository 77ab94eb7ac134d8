#pragma once

#include <cstddef>

#include "transect/rules/geometry.hpp"

namespace transect::rules {

/// Where an iso function is to be evaluated, and where its values go.
struct SamplePoints {
  const double* x;
  const double* y;
  /// If not 0, the points are a grid: every x with the first y, then with the next.
  std::size_t columns;
  std::size_t size;
  double* values;

  TRANSECT_RULE Point<double> operator[](std::size_t i) const {
    return columns == 0 ? Point<double>{x[i], y[i]} : Point<double>{x[i % columns], y[i / columns]};
  }
};

}  // namespace transect::rules
