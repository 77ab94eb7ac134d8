#include "bake/chains.hpp"

#include <algorithm>

#include "backend/context_state.hpp"
#include "bake/vectors.hpp"
#include "polygon/box_about.hpp"
#include "transect/simplify.hpp"

namespace transect::sprite {
namespace {

using polygon::Path;

/// Gives each polygon the rings that `reshape(open_ring, is_shell, out)` leaves in `out`, if any.
template <class Reshape>
Pieces with_each_ring(const Context& context, const Polygons& polygons, const Reshape& reshape) {
  const auto add = [&](Array<Vertex>& ring, polygon::PieceList& out, std::size_t i) {
    const polygon::Rings rings = polygon::rings_of(polygons, i);
    for (std::size_t r = 0; r < rings.size(); ++r) {
      ring.clear();
      reshape(polygon::opened(rings[r]), r == 0, ring);
      if (!ring.empty()) out.add_ring(ring);
    }
    out.end_piece();
    out.source.push_back(0);
  };
  return polygon::concatenate(detail::workers_of(context),
                              polygon::for_each_polygon<Array<Vertex>, polygon::PieceList>(
                                  detail::workers_of(context), polygons, add));
}

/// Cuts the corner off each empty pixel at a saddle.
void part_at_saddles(Path ring, const Mask& mask, double cut, Array<Vertex>& out) {
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    const Vertex& p = ring[i];
    if (p.x != std::floor(p.x) || p.y != std::floor(p.y) ||
        !mask.has_saddle_at(std::llround(p.x), std::llround(p.y))) {
      out.push_back(p);
      continue;
    }
    for (const Vertex& neighbour : {ring[before], ring[(i + 1) % ring.size()]}) {
      out.push_back(p + std::min(cut / length(neighbour - p), 0.4) * (neighbour - p));
    }
  }
}

/// Pins every vertex but the starts, or the ends, of short edges. Empty if there are none.
std::vector<std::uint8_t> all_but_short_edges(const Polygons& polygons, double slop, bool starts) {
  const polygon::Rings rings{polygons.coords, polygons.ring_offsets};
  std::vector<std::uint8_t> pinned(polygons.coords.size(), 1);
  for (std::size_t r = 0; r < rings.size(); ++r) {
    const Path ring = rings[r];
    std::uint8_t* own = &pinned[rings.start_of(r)];
    own[ring.size() - 1] = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
      if (length(ring[i] - ring[i - 1]) <= slop) own[starts ? i - 1 : i % (ring.size() - 1)] = 0;
    }
  }
  const bool any = std::ranges::count(pinned, 0) > std::ssize(rings);
  return any ? pinned : std::vector<std::uint8_t>{};
}

void make_chain(Path ring, bool is_shell, double slop, Array<Vertex>& out) {
  for (const Vertex& p : ring) {
    if (out.empty() || length(p - out.back()) > slop) out.push_back(p);
  }
  while (out.size() > 1 && length(out.back() - out[0]) <= slop) out.pop_back();
  if (out.size() == 3) {
    const auto side = [&](int i) { return length(out[(i + 2) % 3] - out[i]); };
    std::ranges::rotate(out, out.begin() + std::ranges::max({0, 1, 2}, {}, side));
    if (side(0) > 2 * slop) out.push_back(0.5 * (out[0] + out[2]));
  }
  if (out.size() > 3 && polygon::signed_area(out) * polygon::signed_area(ring) > 0) return;
  out.clear();
  if (!is_shell) return;
  const Box box = polygon::box_about(ring);
  const Vertex centre{(box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2};
  const Vertex half =
      0.505 * Vertex{std::max(box.x1 - box.x0, slop), std::max(box.y1 - box.y0, slop)};
  out.append(std::array{centre - half, centre + Vertex{half.x, -half.y}, centre + half,
                        centre + Vertex{-half.x, half.y}});
}

}  // namespace

Pieces as_chains(const Context& context, const Polygons& outlines, const Mask& mask, double slop) {
  Polygons parted = with_each_ring(context, outlines, [&](Path ring, bool, Array<Vertex>& out) {
    part_at_saddles(ring, mask, std::max(slop, 1.0 / 256), out);
  });
  // This keeps the topology, so that only what it must leave is forced.
  for (const bool starts : {false, true}) {
    const std::vector<std::uint8_t> pinned = all_but_short_edges(parted, slop, starts);
    if (!pinned.empty()) parted = simplify(context, parted, 2 * slop, {.pinned = pinned});
  }
  return with_each_ring(context, parted, [&](Path ring, bool is_shell, Array<Vertex>& out) {
    make_chain(ring, is_shell, slop, out);
  });
}

}  // namespace transect::sprite
