#include "bake/outlines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "bake/mask.hpp"
#include "polygon/rings.hpp"
#include "transect/isobands.hpp"

namespace transect::sprite {
namespace {

using polygon::Path;
using polygon::Vertex;

/// A crossing is at least 0.5 / 255 of an edge from its ends, so on a grid of 1/256 pixel it stays
/// inside the edge, and the topology stays. On that grid, a turn is either none or large enough to
/// survive scaling. The repeated pixels about the mask are folded onto the image's edge.
Vertex on_grid(Vertex p, const Image& image) {
  const auto place = [](double value, std::int64_t size) {
    const double inside = std::clamp(value, 0.0, static_cast<double>(size));
    return static_cast<double>(std::llround(256 * inside)) / 256;
  };
  return {place(p.x, image.columns), place(p.y, image.rows)};
}

/// Marching squares cuts off the corner between a level edge and an upright one, and simplification
/// would then tilt them both. If edge bc is such a cut, this gives the corner.
std::optional<Vertex> corner_cut_by(Vertex a, Vertex b, Vertex c, Vertex d, const Mask& mask) {
  if (a.y != b.y || c.x != d.x) {
    std::swap(a, d);
    std::swap(b, c);
    if (a.y != b.y || c.x != d.x) return std::nullopt;
  }
  const auto on_samples = [](double value) { return value - std::floor(value) == 0.5; };
  if (!on_samples(b.x) || !on_samples(c.y)) return std::nullopt;
  const Vertex corner{c.x, b.y};
  // In a saddle, two corners would touch.
  if (!mask.has_corner_at(std::llround(corner.x), std::llround(corner.y))) return std::nullopt;
  return corner;
}

void add_with_corners(Path ring, const Mask& mask, polygon::RingList& out) {
  const auto at = [&](std::size_t i) { return ring[i < ring.size() ? i : i - ring.size()]; };
  const std::size_t start = out.coords.size();
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vertex a = ring[i];
    const Vertex b = at(i + 1);
    const Vertex c = at(i + 2);
    if (polygon::orientation(a, b, c) != 0) out.coords.push_back(b);
    if (const auto corner = corner_cut_by(a, b, c, at(i + 3), mask)) out.coords.push_back(*corner);
  }
  out.coords.push_back(Vertex(out.coords[start]));
  out.end_ring();
}

}  // namespace

Polygons trace_islands(const Context& context, const Image& image, Channel channel, int threshold) {
  const Mask mask(image, channel, threshold);
  Bands traced = isobands(context, mask.raster(), std::array{Mask::level, 256.0});
  for (Vertex& p : traced.coords) p = on_grid(p, image);

  const polygon::Rings rings{traced.coords, traced.ring_offsets};
  polygon::RingList squared;
  for (std::size_t i = 0; i < rings.size(); ++i) {
    add_with_corners(polygon::opened(rings[i]), mask, squared);
  }
  return {buffer_of(squared.coords), buffer_of(squared.offsets), std::move(traced.polygon_offsets)};
}

}  // namespace transect::sprite
