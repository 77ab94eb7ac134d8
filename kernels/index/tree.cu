#include "kernels/index/duplicates.hpp"
#include "kernels/index/tree.hpp"
#include "kernels/index/tree_order.hpp"
#include "kernels/index/tree_plan.hpp"
#include "kernels/index/wall_pieces.hpp"
#include "kernels/index/wedges.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::branch;
using rules::Branch;
using rules::Kind;

/// What a lane holds, and a diagonal of the box that must lie above it.
template <class T>
struct Lane {
  Segment<T> shape;
  Segment<T> diagonal;
  Branch branch;
};

/// Writes `lane_at(k)` for each used lane, and returns the diagonal of the block's box.
template <class T, class LaneAt>
TRANSECT_RULE Segment<T> fill_block(Block<T>& block, int used, const LaneAt& lane_at) {
  Segment<T> box = rules::empty_box<T>();
  // The last lane is repeated, so that no jump depends on `used`.
  for (int place = 0; place < tree_width; ++place) {
    const Lane<T> lane = lane_at(rules::lesser(place, used - 1));
    block.set(place, lane.shape);
    block.branches[place] = lane.branch;
    box = rules::box_round(box, rules::rising(lane.diagonal));
  }
  block.leave_out_repeats();
  return box;
}

/// The leaves come first, and then the blocks of the plan. Each level is filled from those below.
template <class T>
detail::TreeArrays<executor_memory> fill_tree(Executor& executor, const Segment<T>* shapes,
                                              Kind leaf_kind, const Entries<T>& entries,
                                              const TreeOrder& order, DuplicateSets sets) {
  const TreePlan plan = plan_tree(executor, order.gaps.data(), order.gaps.size());
  const std::uint32_t leaves = plan.leaves;
  const std::uint32_t count = leaves + plan.level_starts.back();
  auto bytes = result<std::byte>(executor, count * sizeof(Block<T>) + alignof(Block<T>));
  auto* blocks = aligned_within<Block<T>>(bytes.data());
  Scratch<Segment<T>> box_array = scratch<Segment<T>>(executor, count);
  Segment<T>* boxes = box_array.data();

  const std::uint32_t* starts = plan.leaf_starts.data();
  const std::uint32_t* numbers = order.numbers.data();
  const Segment<T>* diagonals = entries.diagonals;
  const std::uint32_t* items = entries.items;
  const std::size_t size = entries.size;
  const rules::Duplicates duplicates{sets.starts.data(), sets.members.data()};
  for_each(executor, leaves, [=] TRANSECT_STEP(std::size_t i) {
    const std::size_t ahead = starts[i] + std::size_t{4} * tree_width;
    for (int k = 0; k < tree_width && ahead + tree_width < size; ++k) {
      prefetch(diagonals[numbers[ahead + k]]);
    }
    boxes[i] = fill_block(blocks[i], static_cast<int>(starts[i + 1] - starts[i]), [&](int lane) {
      const std::uint32_t entry = numbers[starts[i] + lane];
      const std::uint32_t item = items != nullptr ? items[entry] : entry;
      return Lane<T>{shapes[duplicates.member(item, 0)], diagonals[entry],
                     branch(Kind::item, item)};
    });
  });

  for (std::size_t depth = plan.level_starts.size() - 1; depth-- > 0;) {
    const Division* divisions = plan.blocks.data() + plan.level_starts[depth];
    const std::uint32_t first = leaves + plan.level_starts[depth];
    const std::size_t level_size = plan.level_starts[depth + 1] - plan.level_starts[depth];
    for_each(executor, level_size, [=] TRANSECT_STEP(std::size_t i) {
      const Division& division = divisions[i];
      std::uint32_t below[tree_width];
      std::uint32_t child = leaves + division.first_child;
      for (int k = 0; k < tree_width; ++k) {
        below[k] = division.is_block(k) ? child++ : division.bounds[k];
      }
      boxes[first + i] = fill_block(blocks[first + i], division.lanes, [&](int lane) {
        const std::uint32_t to = below[lane];
        return Lane<T>{boxes[to], boxes[to], branch(to < leaves ? leaf_kind : Kind::boxes, to)};
      });
    });
  }
  Result<std::byte> wedges;
  if (order.is_slanted)
    wedges = bound_by_wedges(executor, blocks, plan, entries, numbers, shapes, duplicates);
  return {std::move(bytes),
          count == 1 ? branch(leaf_kind, 0) : branch(Kind::boxes, leaves),
          leaves,
          std::move(wedges),
          kept(std::move(sets.starts)),
          kept(std::move(sets.members))};
}

template <class T>
Entries<T> one_of_each(Executor& executor, const Segment<T>* walls, const DuplicateSets& sets) {
  const std::uint32_t* items = sets.items.data();
  const rules::Duplicates duplicates{sets.starts.data(), sets.members.data()};
  auto distinct = tabulate<Segment<T>>(
      executor, sets.items.size(),
      [=] TRANSECT_STEP(std::size_t i) { return walls[duplicates.member(items[i], 0)]; });
  return {distinct.data(), items, sets.items.size(), std::move(distinct)};
}

}  // namespace

template <class T>
detail::TreeArrays<executor_memory> build_tree(Executor& executor, const Segment<T>* items,
                                               std::size_t size, Kind leaves) {
  if (size == 0) return {};
  const bool of_walls = leaves == Kind::walls;
  Entries<T> entries{items, nullptr, size};
  if (of_walls) entries = in_pieces(executor, std::move(entries));
  TreeOrder order = tree_order(executor, entries.diagonals, entries.size, of_walls);

  DuplicateSets sets =
      of_walls && order.has_equal_codes ? find_duplicates(executor, items, size) : DuplicateSets{};
  if (sets.items.size() != 0) {
    entries = in_pieces(executor, one_of_each(executor, items, sets));
    order = tree_order(executor, entries.diagonals, entries.size, of_walls);
  }
  return fill_tree(executor, items, leaves, entries, order, std::move(sets));
}

template detail::TreeArrays<executor_memory> build_tree(Executor&, const Segment<float>*,
                                                        std::size_t, Kind);
template detail::TreeArrays<executor_memory> build_tree(Executor&, const Segment<double>*,
                                                        std::size_t, Kind);

}  // namespace transect::TRANSECT_EXECUTOR
