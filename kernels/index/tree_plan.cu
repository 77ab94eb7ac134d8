#include "kernels/index/tree_plan.hpp"
#include "kernels/primitives/numbering.hpp"
#include "transect/rules/tree.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::greater;

/// The gap before each entry, with the widest gap for a block's width on both sides.
Scratch<std::uint8_t> fenced_gaps(Executor& executor, const std::uint8_t* gaps, std::size_t size) {
  return tabulate<std::uint8_t>(
      executor, size + 2 * std::size_t{tree_width} + 1, [=] TRANSECT_STEP(std::size_t place) {
        const std::size_t i = place - tree_width;
        if (place <= tree_width || i >= size) return 255;
        return gaps[i] != 0 ? gaps[i] : lowest_bit(i);  // Entries at one place are split evenly.
      });
}

/// The entries that start a leaf, and then the end of the last.
Scratch<std::uint32_t> leaf_starts(Executor& executor, const std::uint8_t* gaps, std::size_t size,
                                   std::uint32_t* count) {
  const auto splits = [=] TRANSECT_STEP(std::size_t i) {
    const std::uint8_t* gap = gaps + i;
    std::uint8_t entries = 2;  // In the range that is split here.
    std::uint8_t left = 1;
    std::uint8_t right = 1;
    TRANSECT_UNROLL
    for (int step = 1; step < tree_width; ++step) {
      left &= static_cast<std::uint8_t>(gap[-step] < *gap);
      right &= static_cast<std::uint8_t>(gap[step] <= *gap);
      entries += left + right;
    }
    return entries > tree_width;
  };
  return selected(executor, size + 1, splits, count);
}

/// Each leaf's gap above its number, in the second half of a heap whose nodes hold their greatest.
struct GapHeap {
  const std::uint64_t* nodes;
  std::size_t half;  ///< A power of two.

  /// The greatest gap within a range of leaves, above the number of the leaf after it; or 0.
  [[nodiscard]] TRANSECT_RULE std::uint64_t widest(std::size_t first, std::size_t last) const {
    std::uint64_t best = 0;
    for (first += half + 1, last += half; first < last; first = (first + 1) / 2, last /= 2) {
      best = greater(best, greater(nodes[first], nodes[last - 1]));
    }
    return best;
  }
};

/// `starts` has one entry more than there are leaves.
Scratch<std::uint64_t> gap_heap(Executor& executor, const std::uint8_t* gaps,
                                const std::uint32_t* starts, Size size) {
  const std::size_t half = std::bit_ceil(size.most - 1);
  Scratch<std::uint64_t> array = scratch<std::uint64_t>(executor, 2 * half);
  std::uint64_t* nodes = array.data();
  for_each(executor, half, [=] TRANSECT_STEP(std::size_t i) {
    nodes[half + i] = i + 1 < size.get() ? std::uint64_t{gaps[starts[i]]} << 32 | i : 0;
  });
  // Each step fills as many levels as lie above 32 nodes.
  for (std::size_t end = half; end > 1; end /= 32) {
    const std::size_t span = rules::lesser<std::size_t>(end, 32);
    for_each(executor, end / span, [=] TRANSECT_STEP(std::size_t i) {
      for (std::size_t count = span / 2; count > 0; count /= 2) {
        const std::size_t first = (end / span + i) * count;
        for (std::size_t node = first; node < first + count; ++node) {
          nodes[node] = greater(nodes[2 * node], nodes[2 * node + 1]);
        }
      }
    });
  }
  return array;
}

struct Range {
  std::uint32_t first;
  std::uint32_t last;
};

/// Splits a range at its greatest gaps, or into equal parts.
TRANSECT_RULE Division divided(const GapHeap& heap, Range range, bool evenly) {
  Division block{{range.first, range.last}, 1, 0};
  std::uint32_t* bounds = block.bounds;
  const std::uint32_t leaves = range.last - range.first;
  if (leaves <= tree_width || evenly) {
    block.lanes = static_cast<int>(rules::lesser<std::uint32_t>(leaves, tree_width));
    for (int k = 1; k <= tree_width; ++k) {
      bounds[k] = range.first + (leaves <= tree_width ? k : std::uint64_t{leaves} * k / tree_width);
    }
    return block;
  }
  std::uint64_t widest[tree_width]{heap.widest(range.first, range.last)};
  for (; block.lanes < tree_width; ++block.lanes) {
    int part = 0;
    for (int k = 1; k < block.lanes; ++k) part = widest[k] > widest[part] ? k : part;
    for (int k = block.lanes; k > part; --k) {
      bounds[k + 1] = bounds[k];
      widest[k] = widest[k - 1];
    }
    bounds[part + 1] = static_cast<std::uint32_t>(widest[part]);
    for (int k = part; k <= part + 1; ++k) widest[k] = heap.widest(bounds[k], bounds[k + 1]);
  }
  return block;
}

/// How many blocks each level has.
struct LevelSizes {
  std::uint32_t of[rules::most_levels<tree_width> + 1];
};

/// Divides the blocks of one level, whose parents have left each its range, and makes the next.
void divide_level(Executor& executor, GapHeap heap, const std::uint32_t* start_count, int depth,
                  std::size_t most, Division* blocks, LevelSizes* levels) {
  const bool evenly = depth >= rules::free_levels<tree_width>;
  const Size size{depth == 0 ? 1 : room_for(levels->of + depth, most),
                  depth == 0 ? nullptr : levels->of + depth};
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    if (depth == 0) {
      *levels = {{*start_count > 2 ? 1U : 0U}};
      blocks[0] = {{0, *start_count - 1}, 1, 0};
    }
    std::uint32_t first = 0;
    for (int above = 0; above < depth; ++above) first += levels->of[above];
    const std::uint32_t* range = blocks[first + i].bounds;
    Division block = divided(heap, {range[0], range[1]}, evenly);
    std::uint32_t children = 0;
    for (int k = 0; k < block.lanes; ++k) children += block.is_block(k) ? 1 : 0;
    block.first_child = first + levels->of[depth];
    if (children > 0) block.first_child += atomic_add(levels->of + depth + 1, children);
    Division* child = blocks + block.first_child;
    for (int k = 0; k < block.lanes; ++k) {
      if (!block.is_block(k)) continue;
      child->bounds[0] = block.bounds[k];
      child++->bounds[1] = block.bounds[k + 1];
    }
    blocks[first + i] = block;
  });
}

}  // namespace

TreePlan plan_tree(Executor& executor, const std::uint8_t* gaps, std::size_t size) {
  const Scratch<std::uint8_t> fenced = fenced_gaps(executor, gaps, size);
  auto start_count = scratch<std::uint32_t>(executor, 1);
  TreePlan plan{};
  plan.leaf_starts = leaf_starts(executor, fenced.data() + tree_width, size, start_count.data());
  const std::size_t most_leaves = plan.leaf_starts.size() - 1;
  const Scratch<std::uint64_t> nodes =
      gap_heap(executor, fenced.data() + tree_width, plan.leaf_starts.data(),
               {most_leaves + 1, start_count.data()});
  const GapHeap heap{nodes.data(), nodes.size() / 2};
  plan.blocks = scratch<Division>(executor, most_leaves);
  auto on_device = scratch<LevelSizes>(executor, 1);

  // As many levels as a tree of this size usually has are queued before the first wait.
  constexpr int most_levels = rules::most_levels<tree_width>;
  const int usual_levels = bits_for(most_leaves) / bits_for(tree_width - 1) + 2;
  LevelSizes sizes{};
  int depth = 0;
  std::size_t most_blocks = 1;
  do {
    for (const int end = rules::lesser(depth + usual_levels, most_levels); depth < end; ++depth) {
      divide_level(executor, heap, start_count.data(), depth, most_blocks, plan.blocks.data(),
                   on_device.data());
      most_blocks = rules::lesser(most_blocks * tree_width, most_leaves / 2);
    }
    std::tie(sizes, plan.leaves) = fetch_all(executor, on_device.data(), start_count.data());
  } while (sizes.of[depth] != 0);
  --plan.leaves;
  plan.level_starts = {0};
  for (const std::uint32_t* level = sizes.of; *level != 0; ++level) {
    plan.level_starts.push_back(plan.level_starts.back() + *level);
  }
  return plan;
}

}  // namespace transect::TRANSECT_EXECUTOR
