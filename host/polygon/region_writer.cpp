#include "polygon/region_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "polygon/widest.hpp"
#include "transect/rules/crossing_estimate.hpp"

// A shadow's end is rounded towards the light. The ring then still turns one way about the eye,
// which proves it simple, unless a beam is narrower than the rounding. Such a beam turns inside
// out, and is dropped by keeping only what the ring winds about counter-clockwise.
namespace transect::polygon {
namespace {

/// The nearest valid coordinate to the true one on the side of it that `way` points to.
double rounded_towards(double nearest, int excess, double way) {
  if (excess * way <= 0) return nearest;
  if (nearest == 0) return excess / rules::exact_range_limit<double>;
  const std::int64_t outwards = (nearest > 0) == (excess > 0) ? 1 : -1;
  return rules::flushed(std::bit_cast<double>(std::bit_cast<std::int64_t>(nearest) + outwards));
}

/// Where the line of sight past a corner meets a wall. The light is on its left if `light` is 1,
/// and on its right if it is -1.
Vertex shadow_end(const Segment<double>& sight, const Segment<double>& wall, double light) {
  const auto [nearest, excess] = rules::crossing_of(wall, sight);
  return {rounded_towards(nearest.x, excess.x, light * (sight.start.y - sight.end.y)),
          rounded_towards(nearest.y, excess.y, light * (sight.end.x - sight.start.x))};
}

/// Whether a ring goes round the eye once, never clockwise, and has no two edges in a row along
/// lines of sight.
bool is_star_shaped(Path ring, const Vertex& eye) {
  if (ring.size() < 3) return false;
  int half_turns = 0;
  double last_turn = orientation(eye, ring[ring.size() - 2], ring.back());
  for (Vertex from = ring.back(); const Vertex& to : ring) {
    const double turn = orientation(eye, from, to);
    if (turn < 0 || (turn == 0 && last_turn == 0)) return false;
    half_turns += sweeps_before(eye, from) != sweeps_before(eye, to) ? 1 : 0;
    last_turn = turn;
    from = to;
  }
  return half_turns == 2;
}

}  // namespace

void RegionWriter::write(const Vertex& eye, std::span<const Stretch> stretches, bool surround_eye,
                         PieceList& pieces) {
  ring_.clear();
  if (!surround_eye) ring_.push_back(eye);
  with_widest_instructions([&] {
    for (const auto [h, from, to] : stretches) {
      const Segment<double> wall = mesh_.segment(h);
      ring_.push_back(from == mesh_.tail(h) ? wall.start
                                            : shadow_end({eye, mesh_.point(from)}, wall, 1));
      ring_.push_back(to == mesh_.head(h) ? wall.end
                                          : shadow_end({eye, mesh_.point(to)}, wall, -1));
    }
  });
  for (Vertex& p : ring_) {
    // Adding 0 makes -0 and 0 the same bytes.
    p = {std::clamp(p.x, bounds_.x0, bounds_.x1) + 0.0,
         std::clamp(p.y, bounds_.y0, bounds_.y1) + 0.0};
  }
  corners_.clear();
  append_corners(ring_, corners_);
  if (is_star_shaped(corners_, eye)) {
    const auto before = [](const Vertex& p, const Vertex& q) { return sweeps_before(p, q); };
    std::ranges::rotate(corners_, std::ranges::min_element(corners_, before));
    pieces.add_piece(corners_);
  } else {
    const std::array<std::int64_t, 2> offsets{0, std::ssize(corners_)};
    interior_.load({corners_, offsets}, Inside::positive);
    parts_.write_polygons(interior_, pieces);
  }
}

}  // namespace transect::polygon
