#pragma once

#include <cstddef>

#include "transect/rules/arithmetic.hpp"

namespace transect::rules {

/// Where an iso function is to be evaluated, and where its values go.
struct SamplePoints {
  const double* x;
  const double* y;
  /// If not 0, the points are a grid: every x with the first y, then with the next.
  std::size_t columns;
  std::size_t size;
  double* values;

  /// Fills a place in a list whose length only the GPU knows. A kernel does not evaluate f there.
  static TRANSECT_RULE Point<double> skipped() { return {undefined<double>, 0}; }

  /// What one thread of a GPU does.
  template <class F>
  TRANSECT_RULE void evaluate(const F& f, std::size_t i) const {
    const Point<double> at = (*this)[i];
    if (!std::isnan(at.x)) values[i] = f(at.x, at.y);
  }

  TRANSECT_RULE Point<double> operator[](std::size_t i) const {
    return columns == 0 ? Point<double>{x[i], y[i]} : Point<double>{x[i % columns], y[i / columns]};
  }
};

}  // namespace transect::rules
