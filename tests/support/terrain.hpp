#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/grid.hpp"
#include "support/random.hpp"

// Seeded rasters, the same on every platform.
namespace transect::test {

/// Integers from 0 to `highest`. At integer levels, most crossings are ties.
template <class T>
Grid<T> integer_noise(int rows, int columns, int highest, std::uint64_t seed) {
  Random random(seed);
  return make_grid<T>(rows, columns, [&](int, int) { return random.integer(0, highest); });
}

/// Hills about ten cells wide, between 0 and 100, whose lines are long.
template <class T>
Grid<T> hills(int rows, int columns, std::uint64_t seed) {
  constexpr int width = 10;
  Random random(seed);
  auto knots = make_grid<double>(rows / width + 2, columns / width + 2,
                                 [&](int, int) { return random.real(0, 99); });
  const auto mix = [](double from, double to, int i) {
    return from + (to - from) * (i % width) / width;
  };
  return make_grid<T>(rows, columns, [&](int row, int column) {
    const auto along_row = [&](int knot_row) {
      return mix(knots.at(knot_row, column / width), knots.at(knot_row, column / width + 1),
                 column);
    };
    return mix(along_row(row / width), along_row(row / width + 1), row) + random.real(0, 1);
  });
}

/// A wall of ones, a sample thick, that winds inwards over zeros. Its outline is one closed line.
inline Grid<std::uint8_t> spiral_wall(int rows, int columns) {
  auto grid = make_grid<std::uint8_t>(rows, columns, [](int, int) { return 0; });
  int row = 1;
  int column = 1;
  for (int leg = 0;; ++leg) {
    const int inset = 2 * std::max(0, (leg - 1) / 2);
    const int length = (leg % 2 == 0 ? columns : rows) - 3 - inset;
    if (length < 2) return grid;
    for (int step = 0; step < length; ++step) {
      grid.at(row, column) = 1;
      (leg % 2 == 0 ? column : row) += leg % 4 < 2 ? 1 : -1;
    }
  }
}

template <class T>
void scatter(Grid<T>& grid, T value, std::size_t one_in, std::uint64_t seed) {
  Random random(seed);
  for (T& sample : grid.samples) {
    if (random.one_in(one_in)) sample = value;
  }
}

inline std::vector<double> even_levels(double first, double step, int count) {
  std::vector<double> levels(count);
  for (int k = 0; k < count; ++k) levels[k] = first + k * step;
  return levels;
}

}  // namespace transect::test
