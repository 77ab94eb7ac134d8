#pragma once

#include "kernels/index/tree.hpp"
#include "kernels/index/tree_plan.hpp"
#include "kernels/index/wall_pieces.hpp"

namespace transect::TRANSECT_EXECUTOR {

using WideCapsule = rules::Capsule<double>;

TRANSECT_RULE double magnitude(const Segment<double>& s) {
  return rules::greater(std::fabs(s.start.x) + std::fabs(s.start.y),
                        std::fabs(s.end.x) + std::fabs(s.end.y));
}

/// A capsule that holds `part(k)` for each k below `count`, along their mean direction.
template <class Part>
TRANSECT_RULE WideCapsule capsule_round(int count, const Part& part) {
  Point<double> heading{0, 0};
  for (int k = 0; k < count; ++k) {
    const auto [from, to] = part(k).axis;
    const double sign = (to.x - from.x) * heading.x + (to.y - from.y) * heading.y < 0 ? -1 : 1;
    heading = {heading.x + sign * (to.x - from.x), heading.y + sign * (to.y - from.y)};
  }
  const double length = std::sqrt(heading.x * heading.x + heading.y * heading.y);
  heading = length > 0x1p-400 ? Point<double>{heading.x / length, heading.y / length}
                              : Point<double>{1, 0};

  // A box whose x is along the heading, and whose y is across it.
  const Point<double> origin = part(0).axis.start;
  Segment<double> box = rules::empty_box<double>();
  for (int end = 0; end < 2 * count; ++end) {
    const auto [axis, radius] = part(end / 2);
    const Point<double> p = end % 2 == 0 ? axis.start : axis.end;
    const double along = heading.x * (p.x - origin.x) + heading.y * (p.y - origin.y);
    const double across = heading.x * (p.y - origin.y) - heading.y * (p.x - origin.x);
    box = rules::box_round(box, {{along, across - radius}, {along, across + radius}});
  }
  const double middle = (box.start.y + box.end.y) / 2;
  const auto at = [&](double along) {
    return Point<double>{origin.x + (along * heading.x - middle * heading.y),
                         origin.y + (along * heading.y + middle * heading.x)};
  };
  const Segment<double> axis{at(box.start.x), at(box.end.x)};
  const double radius = (box.end.y - box.start.y) / 2;
  return {axis, radius + 64 * rules::roundoff<double> * (magnitude(axis) + radius)};
}

/// The `Capsules` of a tree of walls whose blocks are filled. `numbers` gives the entries' order.
template <class T>
Result<std::byte> bound_by_capsules(Executor& executor, const Block<T>* blocks,
                                    const TreePlan& plan, const Entries<T>& entries,
                                    const std::uint32_t* numbers, const Segment<T>* walls,
                                    rules::Duplicates duplicates) {
  const Segment<T>* diagonals = entries.diagonals;
  const std::uint32_t* items = entries.items;
  constexpr double roundoff = rules::roundoff<T>;
  constexpr double underflow = rules::smallest_normal<T>;
  const std::uint32_t leaves = plan.leaves;
  const std::uint32_t inner = plan.level_starts.back();
  auto bytes = result<std::byte>(executor, inner * sizeof(Capsules<T>) + alignof(Capsules<T>));
  auto* capsules = aligned_within<Capsules<T>>(bytes.data());
  Scratch<WideCapsule> bound_array = scratch<WideCapsule>(executor, leaves + inner);
  WideCapsule* bounds = bound_array.data();

  const std::uint32_t* starts = plan.leaf_starts.data();
  for_each(executor, leaves, [=] TRANSECT_STEP(std::size_t i) {
    bounds[i] = capsule_round(static_cast<int>(starts[i + 1] - starts[i]), [&](int lane) {
      const std::uint32_t entry = numbers[starts[i] + lane];
      const Segment<T> wall = walls[duplicates.member(items != nullptr ? items[entry] : entry, 0)];
      // A piece's ends are within 24u of its wall's coordinates.
      return WideCapsule{rules::widened(diagonals[entry]),
                         32 * roundoff * magnitude(rules::widened(wall)) + 2 * underflow};
    });
  });
  for (std::size_t depth = plan.level_starts.size() - 1; depth-- > 0;) {
    const std::uint32_t first = plan.level_starts[depth];
    const Division* divisions = plan.blocks.data();
    for_each(executor, plan.level_starts[depth + 1] - first, [=] TRANSECT_STEP(std::size_t i) {
      const std::size_t block = first + i;
      const auto below = [&](int lane) {
        return bounds[rules::index_of(blocks[leaves + block].branches[lane])];
      };
      for (int lane = 0; lane < tree_width; ++lane) {
        const auto [axis, radius] = below(lane);
        capsules[block].x0[lane] = static_cast<T>(axis.start.x);
        capsules[block].y0[lane] = static_cast<T>(axis.start.y);
        capsules[block].x1[lane] = static_cast<T>(axis.end.x);
        capsules[block].y1[lane] = static_cast<T>(axis.end.y);
        capsules[block].radius[lane] =
            static_cast<T>(radius + 2 * roundoff * (magnitude(axis) + radius) + underflow);
      }
      bounds[leaves + block] = capsule_round(divisions[block].lanes, below);
    });
  }
  return bytes;
}

}  // namespace transect::TRANSECT_EXECUTOR
