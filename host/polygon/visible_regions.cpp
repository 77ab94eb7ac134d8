#include "polygon/visible_regions.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <vector>

#include "polygon/box_about.hpp"
#include "polygon/region_writer.hpp"

namespace transect::polygon {
namespace {

double longer_side(const Box& box) { return std::max(box.x1 - box.x0, box.y1 - box.y0); }

/// Whether the walls that are seen lie wholly within `reach` of the eye along both axes.
bool stay_within(const WallMesh& mesh, std::span<const Stretch> stretches, const Vertex& eye,
                 double reach) {
  const auto near = [&](const Vertex& p) {
    return std::max(std::fabs(p.x - eye.x), std::fabs(p.y - eye.y)) <= reach;
  };
  return std::ranges::all_of(stretches, [&](const Stretch& stretch) {
    const auto [start, end] = mesh.segment(stretch.half_edge);
    return near(start) && near(end);
  });
}

/// Fails if a point sees a wall that goes beyond `reach`, where there is one.
std::optional<Pieces> regions_among(const Workers& workers, WallSpan walls,
                                    const Viewpoints& viewpoints, const Box& bounds,
                                    std::optional<double> reach) {
  const WallMesh mesh(walls, bounds);
  const Array<Viewpoint> placed = viewpoints.placed_in(mesh, walls);
  constexpr std::size_t points_per_task = 16;
  // Where one thread takes them, so that the output is large enough for pages that are used again.
  constexpr std::size_t points_per_list = 256 * points_per_task;
  std::vector<PieceList> lists((placed.size() + points_per_task - 1) / points_per_task);
  std::atomic<bool> too_far = false;
  workers.for_ranges(placed.size(), points_per_task, [&](std::size_t first, std::size_t last) {
    VisibleStretches finder(mesh);
    RegionWriter writer(mesh, bounds);
    for (std::size_t i = first; i < last && !too_far; ++i) {
      if (placed[i].triangle == none) continue;
      check_interrupt();
      const std::span<const Stretch> stretches = finder.seen_from(placed[i]);
      if (reach && !stay_within(mesh, stretches, placed[i].eye, *reach)) too_far = true;
      PieceList& pieces = lists[std::max(first, i - i % points_per_list) / points_per_task];
      writer.write(placed[i].eye, stretches, finder.surround_eye(), pieces);
      pieces.source.resize(pieces.ring_ends.size(), static_cast<std::int64_t>(i));
    }
  });
  if (too_far) return std::nullopt;
  return concatenate(workers, std::move(lists));
}

}  // namespace

Pieces visible_regions(const Workers& workers, WallSpan walls, Path points, const Box& bounds) {
  if (points.empty() || bounds.x0 == bounds.x1 || bounds.y0 == bounds.y1) {
    return concatenate(workers, {});
  }
  Array<Segment<double>> inside;
  inside.reserve(walls.size());
  for (const Segment<double>& wall : walls) {
    if (meets(wall, bounds)) inside.push_back(wall);
  }
  const Viewpoints viewpoints(workers, points, bounds);

  // A few points among many walls seldom see far. So the walls near them are tried first, which
  // spares triangulating the others and, where they are long, a quadratic number of crossings.
  constexpr double walls_per_point = 16;
  const double share = walls_per_point / static_cast<double>(inside.size() + 1);
  if (static_cast<double>(points.size()) * share < 0.125) {
    const Box starts = box_about(inside, &Segment<double>::start);
    double reach = share * std::min(longer_side(bounds), longer_side(starts));
    // By the time that it has grown by the number of walls, it spans them.
    for (std::size_t growth = 1, tried = 0; growth < inside.size(); growth *= 4, reach *= 4) {
      const Array<Segment<double>> near = viewpoints.walls_near(inside, reach);
      if (near.size() > inside.size() / 2) break;
      if (near.size() <= tried + tried / 2) continue;
      tried = near.size();
      // Half, so that no rounding matters.
      if (auto regions = regions_among(workers, near, viewpoints, bounds, reach / 2)) {
        return std::move(*regions);
      }
    }
  }
  return regions_among(workers, inside, viewpoints, bounds, std::nullopt).value_or(Pieces{});
}

}  // namespace transect::polygon
