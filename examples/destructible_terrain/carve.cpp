// Bakes a bridge from a mask, blasts craters into its outline, and makes the convex pieces again.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

#include "transect/transect.hpp"

namespace {

constexpr int columns = 256;
constexpr int rows = 96;

/// A deck on round arches.
std::vector<std::uint8_t> bridge_mask() {
  std::vector<std::uint8_t> mask;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      const bool in_arch = std::hypot(x % 128 - 63.5, y - 95.5) < 52;
      mask.push_back(y >= 20 && !in_arch ? 255 : 0);
    }
  }
  return mask;
}

double area_of(const transect::Context& context, const transect::PolygonView& polygons) {
  const auto areas = transect::signed_areas(context, polygons);
  return std::accumulate(areas.begin(), areas.end(), 0.0);
}

}  // namespace

int main() {
  const transect::Context context;
  const std::vector<std::uint8_t> mask = bridge_mask();
  const transect::Baked bridge = transect::bake(context, {mask.data(), rows, columns, 1});

  // The first two craters overlap, and together they break the left arch.
  transect::PolygonBuilder craters;
  for (const transect::Point<double> centre :
       {transect::Point<double>{60, 22}, {68, 40}, {190, 18}}) {
    craters.add(transect::regular_polygon({.radius = {14, 14}, .edges = 16, .centre = centre}));
  }
  const transect::OverlayPieces ruins =
      transect::overlay(context, bridge.outlines, craters, transect::Overlay::difference);
  const transect::Pieces rubble = transect::crop(context, bridge.outlines, craters);
  const transect::Pieces pieces = transect::decompose_convex(context, ruins, {.max_vertices = 8});

  const double lost =
      area_of(context, bridge.outlines) - area_of(context, pieces) - area_of(context, rubble);
  if (ruins.size() != 2 || std::abs(lost) > 1e-6) {
    std::cerr << "The bridge should be in two parts, which with the rubble make up its area.\n";
    return EXIT_FAILURE;
  }
  std::cout << "The craters took " << area_of(context, rubble) << " square pixels, and left "
            << ruins.size() << " parts in " << pieces.size() << " convex pieces.\n";
}
