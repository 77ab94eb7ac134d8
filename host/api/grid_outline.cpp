// Cells that are convex and all turn one way can only overlap if the grid's outline meets itself,
// or if one part of the grid lies within another.
#include "api/grid_outline.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "transect/rules/predicates.hpp"
#include "transect/walls.hpp"

namespace transect::detail {
namespace {

/// The sides of the cells that have positions and face none, each with its cell on the left.
struct GridOutline {
  std::vector<rules::BorderEnds> ends;
  std::vector<Segment<double>> segments;
};

GridOutline outline_of(const Lattice& lattice) {
  const auto counts = [&](rules::GridPoint cell) {
    const std::int32_t row = rules::row_of(cell);
    const std::int32_t column = rules::column_of(cell);
    if (row < 0 || row >= lattice.rows - 1 || column >= lattice.columns - 1) return false;
    const rules::Positions& at = lattice.positions;
    return !lattice.has_voids || !(at.is_void(row, column) || at.is_void(row, column + 1) ||
                                   at.is_void(row + 1, column) || at.is_void(row + 1, column + 1));
  };
  const auto position = [&](rules::GridPoint point) {
    return lattice.positions(rules::row_of(point), rules::column_of(point));
  };
  GridOutline outline;
  for (std::int64_t row = 0; row + 1 < lattice.rows; ++row) {
    const bool only_ends = !lattice.has_voids && row > 0 && row + 2 < lattice.rows;
    const std::int64_t step = only_ends ? std::max<std::int64_t>(lattice.columns - 2, 1) : 1;
    for (std::int64_t column = 0; column + 1 < lattice.columns; column += step) {
      const rules::GridPoint cell = rules::grid_point(row, column);
      if (!counts(cell)) continue;
      for (unsigned side = rules::top; side <= rules::left; ++side) {
        if (counts(cell + rules::step_across(side))) continue;
        const rules::BorderEnds ends(rules::border_key(cell, side), lattice.mirrored);
        outline.ends.push_back(ends);
        outline.segments.push_back({position(ends.from), position(ends.to)});
      }
    }
  }
  return outline;
}

/// A ray outwards from the middle of each side, past all others.
std::vector<Segment<double>> outward_rays(std::span<const Segment<double>> sides) {
  double reach = 0;
  for (const Segment<double>& side : sides) {
    reach = std::max(reach, std::fabs(side.start.x) + std::fabs(side.start.y));
  }
  std::vector<Segment<double>> rays;
  for (const auto& [start, end] : sides) {
    const Point<double> middle = rules::part_way(start, end, 0.5);
    const double scale = 2 * reach / std::hypot(end.x - start.x, end.y - start.y);
    rays.push_back(
        {middle, {middle.x + scale * (end.y - start.y), middle.y - scale * (end.x - start.x)}});
  }
  return rays;
}

}  // namespace

void check_outline(const Context& context, const Lattice& lattice) {
  const GridOutline outline = outline_of(lattice);
  const auto place = [&](std::size_t side) {
    const rules::GridPoint point = std::min(outline.ends[side].from, outline.ends[side].to);
    return lattice.place_of(rules::row_of(point), rules::column_of(point));
  };
  const Walls walls(context, outline.segments);
  for (Page page{.limit = 1 << 20}; page.first < outline.ends.size();) {
    const auto meetings = walls.self_join({.page = page});
    for (const auto& [one, other] : meetings.pairs) {
      const rules::BorderEnds& a = outline.ends[one];
      const rules::BorderEnds& b = outline.ends[other];
      if (a.to == b.from || a.from == b.to || a.from == b.from || a.to == b.to) continue;
      throw InvalidInput("the outline of the grid meets itself, at " + place(one) + " and at " +
                         place(other) + "; leave out the samples that overlap");
    }
    page.first = meetings.next;
  }
  if (!lattice.has_voids) return;

  // From within another part, a ray meets that part's outline from the inside. One that hits a
  // corner may be told of either side there, so only a ray that crosses a side counts.
  const std::vector<Segment<double>> rays = outward_rays(outline.segments);
  std::vector<std::int32_t> own(rays.size());
  std::iota(own.begin(), own.end(), 0);
  std::vector<RayHit<double>> hits(rays.size());
  walls.raycast(rays, hits, {.ignore = own});
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (hits[i].wall < 0 || hits[i].side != Side::left) continue;
    const Segment<double>& wall = outline.segments[hits[i].wall];
    const auto side_of = [&](Point<double> p) {
      return rules::orientation(rays[i].start, rays[i].end, p);
    };
    if (side_of(wall.start) == 0 || side_of(wall.end) == 0) continue;
    throw InvalidInput("the grid lies over itself at " + place(i) +
                       "; leave out the samples that overlap");
  }
}

}  // namespace transect::detail
