#include "cli/commands/demo_data.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <numbers>
#include <random>

namespace transect::cli {
namespace {

constexpr double field_width = 3;
constexpr double field_height = 2;

/// Gradient noise (Perlin, "Improving Noise", 2002) that repeats every `period` units.
class Noise {
 public:
  Noise() : gradients_(period * period) {
    std::mt19937 random(11);
    for (Point<double>& gradient : gradients_) {
      const double angle = static_cast<double>(random()) * 0x1p-31 * std::numbers::pi;
      gradient = {std::cos(angle), std::sin(angle)};
    }
  }

  double operator()(double x, double y) const {
    const double column = std::floor(x);
    const double row = std::floor(y);
    const auto slope = [&](int right, int up) {
      const Point<double> gradient = gradients_[wrap(row + up) * period + wrap(column + right)];
      return gradient.x * (x - column - right) + gradient.y * (y - row - up);
    };
    const auto blend = [](double from, double to, double t) {
      return from + (to - from) * t * t * t * (t * (t * 6 - 15) + 10);
    };
    return blend(blend(slope(0, 0), slope(1, 0), x - column),
                 blend(slope(0, 1), slope(1, 1), x - column), y - row);
  }

 private:
  static constexpr std::size_t period = 64;

  static std::size_t wrap(double index) {
    return static_cast<std::size_t>(static_cast<std::int64_t>(index)) % period;
  }

  std::vector<Point<double>> gradients_;
};

// The constants are chosen for the look of the picture.
double island_height(const Noise& noise, double x, double y) {
  const double u = x + 0.3 * noise(1.1 * x + 7.3, 1.1 * y + 2.9);
  const double v = y + 0.3 * noise(1.1 * x + 21.7, 1.1 * y + 13.1);
  const double land = std::exp(-0.6 * (u - 1.5) * (u - 1.5) - 1.7 * (v - 1) * (v - 1));
  double relief = 0;
  double amplitude = 1;
  Point<double> at{1.9 * u, 1.9 * v};
  for (int octave = 0; octave < 6; ++octave) {
    const double wave = noise(at.x, at.y);
    relief += amplitude * (0.25 - std::sqrt(wave * wave + 0.002));  // Folded into ridges.
    amplitude *= 0.42;
    at = {1.6 * at.x - 1.2 * at.y + 5.2, 1.2 * at.x + 1.6 * at.y + 1.3};
  }
  return 1500 * land + (250 + 1500 * land) * relief - 300;
}

}  // namespace

std::vector<float> island_heights(std::size_t rows, std::size_t columns, int threads) {
  const Noise noise;
  std::vector<float> heights(rows * columns);
  const auto fill_row = [&](std::size_t row) {
    const double y = field_height * static_cast<double>(row) / static_cast<double>(rows);
    for (std::size_t column = 0; column < columns; ++column) {
      const double x = field_width * static_cast<double>(column) / static_cast<double>(columns);
      heights[row * columns + column] = static_cast<float>(island_height(noise, x, y));
    }
  };
  tbb::task_arena(threads).execute([&] { tbb::parallel_for(std::size_t{0}, rows, fill_row); });
  return heights;
}

SegmentInput scattered_segments(std::size_t count, double length, std::uint32_t seed) {
  std::mt19937 spots(0);
  std::mt19937 own(seed);
  const auto unit = [](std::mt19937& random) { return static_cast<double>(random()) * 0x1p-32; };
  SegmentInput input{.source = {.path = "random segments"}};
  input.coordinates.reserve(4 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const double x = field_width * unit(spots) + 0.5 * length * unit(own);
    const double y = field_height * unit(spots) + 0.5 * length * unit(own);
    const double angle = 2 * std::numbers::pi * unit(own);
    const double dx = 0.5 * length * std::cos(angle);
    const double dy = 0.5 * length * std::sin(angle);
    input.coordinates.insert(input.coordinates.end(), {x - dx, y - dy, x + dx, y + dy});
  }
  return input;
}

RingInput central_hexagon() {
  RingInput hexagon{.source = {.path = "a hexagon"}};
  for (int corner = 0; corner <= 6; ++corner) {
    const double angle = (corner % 6) * std::numbers::pi / 3;
    hexagon.coords.push_back(
        {field_width / 2 + 0.9 * std::cos(angle), field_height / 2 + 0.9 * std::sin(angle)});
  }
  hexagon.offsets.push_back(std::ssize(hexagon.coords));
  return hexagon;
}

}  // namespace transect::cli
