#include "bake/simplified.hpp"

#include <atomic>
#include <optional>

#include "backend/context_state.hpp"
#include "bake/soft_corners.hpp"
#include "bake/vectors.hpp"
#include "polygon/batch.hpp"
#include "polygon/kept_vertices.hpp"

namespace transect::sprite {
namespace {

using polygon::Path;

/// Of the solid's thickness behind an outline. Both sides of a part together so leave over half.
constexpr double most_share_cut = 0.2;

/// How far the solid goes on from a point of its outline, as far as `most`.
double thickness_behind(const Mask& mask, Vertex point, Vertex inwards, double most) {
  const double step = std::max(0.25, most / 32);
  double thickness = 0;
  // A traced edge may lie a little outside the interpolated one.
  while (
      thickness < most &&
      (thickness < 0.5 || mask.value_at(point + (thickness + step / 2) * inwards) >= Mask::level)) {
    thickness += step;
  }
  return thickness;
}

/// The vertex to keep, if the edge between a stretch's ends would cut too much from a thin part: by
/// more than `slack` square pixels, over any length of it.
std::optional<std::size_t> vertex_to_spare(Path stretch, const Mask& mask, double slack) {
  if (stretch.size() < 3 || stretch.front() == stretch.back()) return std::nullopt;
  const Vertex chord = unit(stretch.back() - stretch.front());
  const auto depth_of = [&](Vertex p) { return cross(p - stretch.front(), chord); };
  double most_cut = 0;
  for (std::size_t i = 1; i < stretch.size(); ++i) {
    const double depth =
        std::max(depth_of(stretch[i - 1]), 0.0) + std::max(depth_of(stretch[i]), 0.0);
    most_cut += depth / 2 * std::fabs(dot(stretch[i] - stretch[i - 1], chord));
  }
  if (most_cut <= slack) return std::nullopt;

  double excess = 0;
  std::size_t deepest = 0;
  for (std::size_t i = 1; i < stretch.size(); ++i) {
    const Vertex edge = stretch[i] - stretch[i - 1];
    if (excess == 0) deepest = i - 1;
    if (depth_of(stretch[i]) > depth_of(stretch[deepest])) deepest = i;
    const auto parts = static_cast<int>(length(edge) / 2) + 1;
    for (int k = 0; k < parts; ++k) {
      const Vertex p = stretch[i - 1] + (k + 0.5) / parts * edge;
      const double cut = depth_of(p) * dot(edge, chord) / parts;
      if (cut <= 0 && excess == 0) continue;
      const double allowed = most_share_cut * length(edge) / parts;
      const double thickness =
          thickness_behind(mask, p, left_of(unit(edge)), 2 * std::fabs(cut) / allowed);
      excess = std::max(excess + cut - allowed * thickness, 0.0);
      if (excess > slack && deepest > 0 && deepest + 1 < stretch.size()) return deepest;
    }
  }
  return std::nullopt;
}

/// Keeps more vertices of a closed ring where thin parts need them, and returns whether any did.
/// The ring's first vertex is kept.
bool spare_thin_parts(Path ring, std::span<std::uint8_t> kept, const Mask& mask, double slack) {
  bool any = false;
  for (std::size_t first = 0; first + 1 < ring.size();) {
    std::size_t last = first + 1;
    while (last + 1 < ring.size() && kept[last] == 0) ++last;
    if (const auto spared = vertex_to_spare(ring.subspan(first, last - first + 1), mask, slack)) {
      kept[first + *spared] = 1;
      any = true;
    } else {
      first = last;
    }
  }
  return any;
}

/// The ends of a hard outline's runs. Beside diagonals, a larger tolerance may take the short ones.
void pin_runs(Path ring, double tolerance, std::uint8_t* pinned) {
  const auto is_whole = [](const Vertex& p) {
    return p.x == std::floor(p.x) && p.y == std::floor(p.y);
  };
  const double shortest = std::ranges::all_of(ring, is_whole) ? 0 : 2 * std::floor(tolerance);
  for (std::size_t i = 1; i < ring.size(); ++i) {
    if (is_whole(ring[i - 1]) && is_whole(ring[i]) && length(ring[i] - ring[i - 1]) >= shortest) {
      pinned[i - 1] = pinned[i] = 1;
    }
  }
}

Array<std::uint8_t> pins_of(const polygon::Rings& rings, const Image& image, bool is_hard,
                            double tolerance) {
  const auto columns = static_cast<double>(image.columns);
  const auto rows = static_cast<double>(image.rows);
  Array<std::uint8_t> pinned(rings.vertices().size(), 0);
  for (std::size_t r = 0; r < rings.size(); ++r) {
    const Path ring = rings[r];
    std::uint8_t* own = &pinned[rings.start_of(r)];
    for (std::size_t i = 0, before = ring.size() - 2; i + 1 < ring.size(); before = i++) {
      const Vertex& p = ring[i];
      own[i] = p.x == 0 || p.y == 0 || p.x == columns || p.y == rows ||
               (!is_hard && is_sharp_corner(ring[before], p, ring[i + 1]));
    }
    if (is_hard) pin_runs(ring, tolerance, own);
  }
  return pinned;
}

}  // namespace

Polygons simplified(const Context& context, const Islands& islands, const Image& image,
                    const Mask& mask, double tolerance) {
  const polygon::Paths rings{polygon::rings_of(islands.kept, 0, islands.kept.size()), true};
  const Workers& workers = detail::workers_of(context);
  // No two points of an image are farther apart than this.
  tolerance = std::min(tolerance, 2.0 * max_image_side);
  Array<std::uint8_t> kept = pins_of(rings, image, islands.is_hard, tolerance);
  // Rings that are as they were need no second look.
  Array<std::uint8_t> seen(kept.size(), 0);
  // Each vertex that is spared moves two edges, which may then need others. Taking each ring alone
  // settles most of that at little cost.
  for (const auto keep : {polygon::keep_plainly, polygon::keep_topology}) {
    for (std::atomic<bool> has_spared = rings.size() > 0; has_spared.exchange(false);) {
      keep(workers, rings, tolerance, kept);
      workers.for_ranges(rings.size(), 64, [&](std::size_t first, std::size_t last) {
        for (std::size_t r = first; r < last; ++r) {
          const auto own = std::span(kept).subspan(rings.start_of(r), rings[r].size());
          if (std::equal(own.begin(), own.end(), &seen[rings.start_of(r)])) continue;
          // A bump of one pixel may go, and a small island keeps its body at any tolerance.
          const double slack =
              std::min(tolerance / 2, std::fabs(polygon::signed_area(rings[r])) / 16);
          if (spare_thin_parts(rings[r], own, mask, slack)) has_spared = true;
          std::ranges::copy(own, &seen[rings.start_of(r)]);
        }
      });
    }
  }
  auto [coords, ring_offsets] = polygon::kept_paths(rings, kept);
  return {std::move(coords), std::move(ring_offsets), buffer_of(islands.kept.polygon_offsets)};
}

}  // namespace transect::sprite
