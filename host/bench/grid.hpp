#pragma once

#include <cstdint>
#include <vector>

#include "transect/raster.hpp"

namespace transect::bench {

/// A raster that owns its samples.
template <class T>
struct Grid {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<T> samples;

  T& at(std::int64_t row, std::int64_t column) { return samples[row * columns + column]; }
  [[nodiscard]] Raster raster() const {
    return {.samples = samples.data(), .rows = rows, .columns = columns};
  }
};

/// Calls `sample(row, column)` in row-major order.
template <class T, class Function>
Grid<T> make_grid(std::int64_t rows, std::int64_t columns, Function sample) {
  Grid<T> grid{rows, columns, std::vector<T>(rows * columns)};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      grid.at(row, column) = static_cast<T>(sample(row, column));
    }
  }
  return grid;
}

}  // namespace transect::bench
