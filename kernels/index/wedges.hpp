#pragma once

#include "kernels/index/tree.hpp"
#include "kernels/index/tree_plan.hpp"
#include "kernels/index/wall_pieces.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// Two sides that run the same way, with walls between them.
struct Quadrilateral {
  Segment<double> left;
  Segment<double> right;
};

TRANSECT_RULE double magnitude(const Segment<double>& s) {
  return rules::greater(std::fabs(s.start.x) + std::fabs(s.start.y),
                        std::fabs(s.end.x) + std::fabs(s.end.y));
}

/// One that holds `side(k)` for each k below `count`, along their mean direction, with a margin all
/// round. That is at least 16 times what rounding its corners to T moves them.
template <class T, class Side>
TRANSECT_RULE Quadrilateral quadrilateral_round(int count, double margin, const Side& side) {
  Point<double> heading{0, 0};
  double size = 0;
  for (int k = 0; k < count; ++k) {
    const auto [from, to] = side(k);
    const double sign = (to.x - from.x) * heading.x + (to.y - from.y) * heading.y < 0 ? -1 : 1;
    heading = {heading.x + sign * (to.x - from.x), heading.y + sign * (to.y - from.y)};
    size = rules::greater(size, magnitude({from, to}));
  }
  margin += 64 * size * rules::roundoff<T> + 16 * rules::smallest_normal<T>;
  const double length = std::sqrt(heading.x * heading.x + heading.y * heading.y);
  heading = length > 0x1p-400 ? Point<double>{heading.x / length, heading.y / length}
                              : Point<double>{1, 0};

  // From here on x is along the heading, and y is to its left.
  const auto turned = [&](int k) {
    const auto turn = [&](Point<double> p) {
      return Point<double>{heading.x * p.x + heading.y * p.y, heading.x * p.y - heading.y * p.x};
    };
    const Point<double> from = turn(side(k).start);
    const Point<double> to = turn(side(k).end);
    return from.x < to.x ? Segment<double>{from, to} : Segment<double>{to, from};
  };
  Segment<double> starts = rules::empty_box<double>();
  Segment<double> ends = starts;
  for (int k = 0; k < count; ++k) {
    const auto [from, to] = turned(k);
    starts = rules::box_round(starts, {from, from});
    ends = rules::box_round(ends, {to, to});
  }
  const double first = starts.start.x - margin;
  const double last = ends.end.x + margin;

  // Each side takes its slope from the outermost start and end, and moves out until all is within.
  const auto bound = [&](double start_y, double end_y, double outwards) {
    const double slope = rules::clamped((end_y - start_y) / (last - first), -1.0, 1.0);
    double height = -rules::endless<double>;
    for (int k = 0; k < count; ++k) {
      const auto [from, to] = turned(k);
      height = rules::greater(height, rules::greater(outwards * (from.y - slope * (from.x - first)),
                                                     outwards * (to.y - slope * (to.x - first))));
    }
    const auto at = [&](double x) {
      const double y = outwards * (height + margin) + slope * (x - first);
      return Point<double>{heading.x * x - heading.y * y, heading.y * x + heading.x * y};
    };
    return Segment<double>{at(first), at(last)};
  };
  return {bound(starts.end.y, ends.end.y, 1), bound(starts.start.y, ends.start.y, -1)};
}

/// The `Wedges` of a tree of walls whose blocks are filled. `numbers` gives the entries' order.
template <class T>
Result<std::byte> bound_by_wedges(Executor& executor, const Block<T>* blocks, const TreePlan& plan,
                                  const Entries<T>& entries, const std::uint32_t* numbers,
                                  const Segment<T>* walls, rules::Duplicates duplicates) {
  const Segment<T>* diagonals = entries.diagonals;
  const std::uint32_t* items = entries.items;
  const std::uint32_t leaves = plan.leaves;
  const std::uint32_t inner = plan.level_starts.back();
  auto bytes = result<std::byte>(executor, inner * sizeof(Wedges<T>) + alignof(Wedges<T>));
  auto* wedges = aligned_within<Wedges<T>>(bytes.data());
  Scratch<Quadrilateral> bound_array = scratch<Quadrilateral>(executor, leaves + inner);
  Quadrilateral* bounds = bound_array.data();

  const std::uint32_t* starts = plan.leaf_starts.data();
  for_each(executor, leaves, [=] TRANSECT_STEP(std::size_t i) {
    const std::uint32_t* entry = numbers + starts[i];
    const auto count = static_cast<int>(starts[i + 1] - starts[i]);
    // A piece's ends are within 24u of its wall's coordinates.
    double size = 0;
    for (int k = 0; k < count; ++k)
      size = rules::greater(
          size, magnitude(rules::widened(
                    walls[duplicates.member(items != nullptr ? items[entry[k]] : entry[k], 0)])));
    bounds[i] = quadrilateral_round<T>(count, items != nullptr ? 64 * size * rules::roundoff<T> : 0,
                                       [&](int k) { return rules::widened(diagonals[entry[k]]); });
  });
  for (std::size_t depth = plan.level_starts.size() - 1; depth-- > 0;) {
    const std::uint32_t first = plan.level_starts[depth];
    const Division* divisions = plan.blocks.data();
    for_each(executor, plan.level_starts[depth + 1] - first, [=] TRANSECT_STEP(std::size_t i) {
      const std::size_t block = first + i;
      const auto below = [&](int lane) {
        return bounds[rules::index_of(blocks[leaves + block].branches[lane])];
      };
      const auto narrowed = [](Point<double> p) {
        return Point<T>{static_cast<T>(p.x), static_cast<T>(p.y)};
      };
      for (int lane = 0; lane < tree_width; ++lane) {
        const auto [left, right] = below(lane);
        wedges[block].sides[0].set(lane, {narrowed(left.start), narrowed(left.end)});
        wedges[block].sides[1].set(lane, {narrowed(right.end), narrowed(right.start)});
      }
      bounds[leaves + block] = quadrilateral_round<T>(2 * divisions[block].lanes, 0, [&](int k) {
        return k % 2 == 0 ? below(k / 2).left : below(k / 2).right;
      });
    });
  }
  return bytes;
}

}  // namespace transect::TRANSECT_EXECUTOR
