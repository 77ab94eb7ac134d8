#include "bake/outlines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "bake/mask.hpp"
#include "polygon/piece_list.hpp"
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

Islands trace_islands(const Context& context, const Image& image, const BakeOptions& options) {
  const double threshold = options.threshold < 1 ? 255 * options.threshold : options.threshold;
  const Mask mask(polygon::workers_of(context), image, options.channel,
                  static_cast<int>(std::ceil(threshold)));
  const Bands traced = isobands(context, mask.raster(), std::array{Mask::level, 256.0});

  std::vector<double> dropped(traced.size());
  const auto add_island = [&](std::vector<Vertex>& ring, polygon::PieceList& kept, std::size_t i) {
    const polygon::Rings rings = polygon::rings_of(traced, i);
    const std::size_t rings_before = kept.list.rings().size();
    double area = 0;
    for (std::size_t r = 0; r < rings.size(); ++r) {
      ring.resize(rings[r].size());
      std::ranges::transform(rings[r], ring.begin(), [&](Vertex p) { return on_grid(p, image); });
      add_with_corners(polygon::opened(ring), mask, kept.list);
      area += polygon::signed_area(kept.list.rings()[rings_before + r]);
    }
    if (area < options.min_island) {
      dropped[i] = area;
      kept.list.offsets.resize(rings_before + 1);
      kept.list.coords.resize(kept.list.offsets.back());
    } else {
      kept.end_piece();
      kept.source.push_back(0);
    }
  };
  Pieces kept = polygon::concatenate(
      context, polygon::for_each_polygon<std::vector<Vertex>, polygon::PieceList>(context, traced,
                                                                                  add_island));
  Buffer<TileIndex> one_tile = buffer_of(std::vector<TileIndex>(kept.size()));
  return {{std::move(kept), std::move(one_tile)},
          std::accumulate(dropped.begin(), dropped.end(), 0.0)};
}

}  // namespace transect::sprite
