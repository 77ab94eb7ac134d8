// Traces a game's terrain in tiles, blasts a crater into it, and traces just the tile that was hit.
// Any C++20 compiler builds this for the CPU. Built by nvcc, it can run on the GPU too.

#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

#include "transect/functions.hpp"
#include "transect/trace.hpp"

namespace {

namespace math = transect::math;
using Point = transect::Point<double>;

/// Below 0 in rock. It holds no pointer, so it can be copied to the GPU as it is.
struct Terrain {
  Point crater{};
  double crater_radius = 0;

  TRANSECT_HOST_DEVICE double operator()(double x, double y) const {
    const double hills = y - 400 - 150 * math::fractal_noise<3>(x / 300, y / 300, 1);
    const double caves = 100 * (math::noise(x / 90, y / 60, 2) - 0.25);
    const double rock = math::max(hills, caves);
    // Values outside the crater stay exactly as they were, and so do the tiles that it misses.
    const double depth = crater_radius - math::hypot(x - crater.x, y - crater.y);
    return depth > 0 ? math::max(rock, depth) : rock;
  }
};

// What a physics engine would keep: for each tile, the rings of its polygons.
using Rings = std::vector<std::vector<Point>>;
using World = std::map<std::pair<int, int>, Rings>;

void add_to(World& world, const transect::Region& region) {
  for (std::size_t i = 0; i < region.size(); ++i) {
    Rings& rings = world[{region.tile[i].x, region.tile[i].y}];
    for (auto ring = region.polygon_offsets[i]; ring < region.polygon_offsets[i + 1]; ++ring) {
      rings.emplace_back(region.coords.begin() + region.ring_offsets[ring],
                         region.coords.begin() + region.ring_offsets[ring + 1]);
    }
  }
}

}  // namespace

int main() {
  const transect::Context context;
  // Tiles of 32 cells of 8 units: 8 across and 3 up.
  const transect::TraceOptions grid{
      .bounds = {0, 0, 2048, 768}, .cell = {8, 8}, .subdivide = 1, .tile = 32};
  Terrain terrain;
  World world;
  add_to(world, transect::trace(context, terrain, grid));
  const World untouched = world;

  // The crater lies within tile (3, 1). One across a seam would need each tile that it touches.
  terrain.crater = {900, 350};
  terrain.crater_radius = 70;
  transect::TraceOptions hit = grid;
  hit.only_tile = {3, 1};
  const transect::Region patch = transect::trace(context, terrain, hit);
  world.erase({3, 1});
  add_to(world, patch);

  World from_scratch;
  add_to(from_scratch, transect::trace(context, terrain, grid));
  if (world == untouched || world != from_scratch) {
    std::cerr << "The patched terrain should differ from the old one, and equal a new trace.\n";
    return EXIT_FAILURE;
  }
  std::cout << "Traced 1 of " << world.size() << " tiles again on "
            << transect::name(context.last_backend()) << ", giving " << patch.coords.size()
            << " vertices. The result equals a whole new trace.\n";
}
