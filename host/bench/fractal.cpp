#include "bench/fractal.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <vector>

#include "bench/random.hpp"

namespace transect::bench {
namespace {

using Complex = std::complex<float>;
using Wave = std::vector<Complex>;

Complex phase(double turns) { return Complex(std::polar(1.0, 2 * std::numbers::pi * turns)); }

/// Stockham's radix-2 Fourier transform, which needs no reordering pass.
void transform(Wave& wave, const Wave& roots) {
  const std::size_t half = wave.size() / 2;
  Wave next(wave.size());
  for (std::size_t stride = 1; stride <= half; stride *= 2) {
    for (std::size_t i = 0; i < half; ++i) {
      const std::size_t block = i & ~(stride - 1);
      next[i + block] = wave[i] + wave[i + half];
      next[i + block + stride] = (wave[i] - wave[i + half]) * roots[block];
    }
    wave.swap(next);
  }
}

}  // namespace

Grid<float> fractal(int side) {
  Wave roots(side / 2);
  for (int k = 0; k < side / 2; ++k) roots[k] = phase(static_cast<double>(k) / side);

  std::vector<Wave> spectrum(side, Wave(side));
  tbb::parallel_for(0, side, [&](int u) {
    Random random(u);
    for (int v = u == 0 ? 1 : 0; v < side; ++v) {
      const double k = std::hypot(std::min(u, side - u), std::min(v, side - v));
      spectrum[u][v] = static_cast<float>(std::pow(k, -1.8)) * phase(random.real(0, 1));
    }
    transform(spectrum[u], roots);
  });

  auto grid = make_grid<float>(side, side, [](int, int) { return 0; });
  tbb::parallel_for(0, side, [&](int row) {
    Wave wave(side);
    for (int u = 0; u < side; ++u) wave[u] = spectrum[u][row];
    transform(wave, roots);
    for (int column = 0; column < side; ++column) grid.at(row, column) = wave[column].real();
  });

  double squares = 0;
  for (const double sample : grid.samples) squares += sample * sample;
  const auto deviation = static_cast<float>(std::sqrt(squares) / side);
  for (float& sample : grid.samples) sample /= deviation;
  return grid;
}

}  // namespace transect::bench
