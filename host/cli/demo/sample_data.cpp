#include "cli/demo/sample_data.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "transect/functions.hpp"

namespace transect::cli {
namespace {

constexpr double field_width = 3;
constexpr double field_height = 2;

// The constants are chosen for the look of the picture.
double island_height(double x, double y) {
  using math::noise;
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

std::vector<float> island_heights(std::size_t rows, std::size_t columns, const Job& job) {
  std::vector<float> heights(rows * columns);
  const auto fill_row = [&](std::size_t row) {
    const double y = field_height * static_cast<double>(row) / static_cast<double>(rows);
    for (std::size_t column = 0; column < columns; ++column) {
      const double x = field_width * static_cast<double>(column) / static_cast<double>(columns);
      heights[row * columns + column] = static_cast<float>(island_height(x, y));
    }
  };
  job.for_each(rows, fill_row);
  return heights;
}

SegmentInput scattered_segments(std::size_t count, double length, std::uint32_t seed) {
  std::mt19937 spots(0);
  std::mt19937 own(seed);
  const auto unit = [](std::mt19937& random) { return static_cast<double>(random()) * 0x1p-32; };
  SegmentInput input{.source = Source{.path = "random segments"}};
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
  RingInput hexagon{.source = Source{.path = "a hexagon"}};
  for (int corner = 0; corner <= 6; ++corner) {
    const double angle = (corner % 6) * std::numbers::pi / 3;
    hexagon.coords.push_back(
        {field_width / 2 + 0.9 * std::cos(angle), field_height / 2 + 0.9 * std::sin(angle)});
  }
  hexagon.offsets.push_back(std::ssize(hexagon.coords));
  return hexagon;
}

}  // namespace transect::cli
