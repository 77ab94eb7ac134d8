#include "bake/pixel_runs.hpp"

#include <cmath>

namespace transect::sprite {
namespace {

using polygon::orientation;
using polygon::Vertex;

Array<Vertex> pixel_corners(polygon::Path ring) {
  Array<Vertex> steps;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    const Vertex& a = ring[before];
    const Vertex& b = ring[i];
    if (a.x != b.x && a.y != b.y) {
      steps.push_back(a.x == std::floor(a.x) ? Vertex{a.x, b.y} : Vertex{b.x, a.y});
    }
    steps.push_back(b);
  }
  Array<Vertex> corners;
  polygon::append_corners(steps, corners);
  return corners;
}

}  // namespace

void add_pixel_runs(polygon::Path ring, bool smooth_diagonals, Array<Vertex>& out) {
  const Array<Vertex> corners = pixel_corners(ring);
  const auto count = std::ssize(corners);
  const auto at = [&](std::ptrdiff_t i) { return corners[(i + count) % count]; };
  const auto turns_left = [&](std::ptrdiff_t i) {
    return orientation(at(i - 1), at(i), at(i + 1)) > 0;
  };
  // Run i goes from corner i to the next. The end of a ledge turns twice one way, and is no step.
  const auto is_stair = [&](std::ptrdiff_t i) { return turns_left(i) != turns_left(i + 1); };
  const auto is_riser = [&](std::ptrdiff_t i) {
    return std::fabs(at(i + 1).x - at(i).x) + std::fabs(at(i + 1).y - at(i).y) == 1 && is_stair(i);
  };
  const auto is_tread = [&](std::ptrdiff_t i) {
    return smooth_diagonals && is_riser(i - 1) && is_riser(i + 1) && is_stair(i);
  };
  const auto is_sloped_riser = [&](std::ptrdiff_t i) { return is_tread(i - 1) || is_tread(i + 1); };
  const auto is_sloped = [&](std::ptrdiff_t i) { return is_tread(i) || is_sloped_riser(i); };

  Array<Vertex> outline;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (!is_sloped(i - 1) || !is_sloped(i)) outline.push_back(at(i));
    if (is_sloped_riser(i)) {
      outline.push_back({(at(i).x + at(i + 1).x) / 2, (at(i).y + at(i + 1).y) / 2});
    }
  }
  polygon::append_corners(outline, out);
}

}  // namespace transect::sprite
