#include "bake/outlines.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "backend/context_state.hpp"
#include "bake/pixel_runs.hpp"
#include "bake/soft_corners.hpp"
#include "polygon/piece_list.hpp"
#include "transect/isobands.hpp"
#include "transect/measure.hpp"

namespace transect::sprite {
namespace {

using polygon::Path;
using polygon::Vertex;
using Ring = Array<Vertex>;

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
  if (std::fabs(c.x - b.x) >= 1 || std::fabs(c.y - b.y) >= 1) return std::nullopt;
  const Vertex corner{c.x, b.y};
  // In a saddle, two corners would touch.
  if (!mask.has_corner_at(std::llround(corner.x), std::llround(corner.y))) return std::nullopt;
  return corner;
}

void add_with_corners(Path ring, const Mask& mask, Ring& out) {
  const auto at = [&](std::size_t i) { return ring[i < ring.size() ? i : i - ring.size()]; };
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vertex a = ring[i];
    const Vertex b = at(i + 1);
    const Vertex c = at(i + 2);
    if (polygon::orientation(a, b, c) != 0) out.push_back(b);
    if (const auto corner = corner_cut_by(a, b, c, at(i + 3), mask)) out.push_back(*corner);
  }
}

/// Gives each ring to `add_ring(ring, corners)`, both open, and keeps the islands that are large
/// enough.
template <class AddRing>
Islands islands_of(const Context& context, const Bands& traced, double least_area,
                   const AddRing& add_ring) {
  std::vector<double> dropped(traced.size());
  const auto add_island = [&](std::array<Ring, 2>& scratch, polygon::PieceList& kept,
                              std::size_t i) {
    auto& [ring, corners] = scratch;
    const polygon::Rings rings = polygon::rings_of(traced, i);
    const std::size_t rings_before = kept.list.rings().size();
    double area = 0;
    for (std::size_t r = 0; r < rings.size(); ++r) {
      ring.clear();
      for (const Vertex& p : polygon::opened(rings[r])) {
        if (ring.empty() || !(ring.back() == p)) ring.push_back(p);
      }
      corners.clear();
      add_ring(ring, corners);
      // Simplifying keeps the first vertex, so that is one that would stay anyway.
      std::ranges::rotate(corners,
                          std::ranges::min_element(corners, [](const Vertex& a, const Vertex& b) {
                            return polygon::sweeps_before(a, b);
                          }));
      kept.add_ring(corners);
      area += polygon::signed_area(kept.list.rings()[rings_before + r]);
    }
    if (area < least_area) {
      dropped[i] = area;
      kept.list.offsets.resize(rings_before + 1);
      kept.list.coords.resize(kept.list.offsets.back());
    } else {
      kept.end_piece();
      kept.source.push_back(0);
    }
  };
  Pieces kept =
      polygon::concatenate(detail::workers_of(context),
                           polygon::for_each_polygon<std::array<Ring, 2>, polygon::PieceList>(
                               detail::workers_of(context), traced, add_island));
  return {std::move(kept), std::accumulate(dropped.begin(), dropped.end(), 0.0), false};
}

bool any_rings_meet(const Context& context, const Polygons& polygons) {
  const std::array<std::int64_t, 2> as_one{0, std::ssize(polygons.ring_offsets) - 1};
  return !classify(context, {polygons.coords, polygons.ring_offsets, as_one})[0].simple;
}

}  // namespace

Islands trace_islands(const Context& context, const Image& image, const Mask& mask,
                      const BakeOptions& options) {
  Bands traced = isobands(context, mask.raster(), std::array{Mask::level, 256.0});
  bool is_hard = true;
  for (Vertex& p : traced.coords) {
    p = on_grid(p, image);
    is_hard = is_hard && 2 * p.x == std::floor(2 * p.x) && 2 * p.y == std::floor(2 * p.y);
  }
  const auto islands = [&](const auto& add_ring) {
    return islands_of(context, traced, options.min_island, add_ring);
  };
  if (is_hard) {
    // The middle of a step is half a pixel from its corners.
    Islands hard =
        islands([&](Path ring, Ring& out) { add_pixel_runs(ring, options.tolerance >= 0.5, out); });
    hard.is_hard = true;
    return hard;
  }

  std::atomic<bool> has_moved = false;
  Islands sharp = islands([&](Ring& ring, Ring& out) {
    if (sharpen_corners(ring, mask)) {
      has_moved = true;
      for (Vertex& p : ring) p = on_grid(p, image);
    }
    add_with_corners(ring, mask, out);
  });
  if (!has_moved || sharp.kept.size() == 0 || !any_rings_meet(context, sharp.kept)) return sharp;
  return islands([&](Path ring, Ring& out) { add_with_corners(ring, mask, out); });
}

}  // namespace transect::sprite
