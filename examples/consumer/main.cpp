// Contours a cone, cuts the ring between two levels into convex pieces, and checks their area.
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <vector>

#include "transect/transect.hpp"

int main() {
  constexpr int side = 401;
  std::vector<float> distances;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      distances.push_back(static_cast<float>(std::hypot(row - 200, column - 200)));
    }
  }

  const transect::Context context;
  const transect::Raster raster{.samples = distances.data(), .rows = side, .columns = side};
  const transect::Bands ring = transect::isobands(context, raster, std::vector{50.0, 150.0});
  const transect::Pieces pieces = transect::decompose_convex(context, ring);
  const transect::Buffer<double> areas = transect::areas(context, pieces);

  const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
  std::cout << "Transect " << transect::version() << ": " << pieces.size() << " pieces of area "
            << area << '\n';
  return std::abs(area - std::numbers::pi * (150 * 150 - 50 * 50)) < 10 ? 0 : 1;
}
