#include "numbering.hpp"
#include "transect/rules/tree.hpp"
#include "tree_plan.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::greater;

/// The gap before each entry, with the widest gap for a block's width on both sides.
Scratch<std::uint8_t> fenced_gaps(Stream& stream, const std::uint8_t* gaps, std::size_t size) {
  return tabulate<std::uint8_t>(
      stream, size + 2 * std::size_t{tree_width} + 1, [=] TRANSECT_STEP(std::size_t place) {
        const std::size_t i = place - tree_width;
        if (place <= tree_width || i >= size) return 255;
        return gaps[i] != 0 ? gaps[i] : lowest_bit(i);  // Entries at one place are split evenly.
      });
}

Scratch<std::uint32_t> leaf_starts(Stream& stream, const std::uint8_t* gaps, std::size_t size) {
  const Scratch<std::uint8_t> flags =
      tabulate<std::uint8_t>(stream, size + 1, [=] TRANSECT_STEP(std::size_t i) {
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
      });
  const std::uint8_t* splits = flags.data();
  return places<std::uint32_t>(stream, size + 1,
                               [=] TRANSECT_STEP(std::size_t i) { return splits[i]; });
}

/// Each leaf's gap above its number, in the second half of a heap whose nodes hold their greatest.
struct GapHeap {
  const std::uint64_t* nodes;
  std::size_t leaves;

  /// The greatest gap within a range of leaves, above the number of the leaf after it; or 0.
  [[nodiscard]] TRANSECT_RULE std::uint64_t widest(std::size_t first, std::size_t last) const {
    std::uint64_t best = 0;
    for (first += leaves + 1, last += leaves; first < last; first = (first + 1) / 2, last /= 2) {
      best = greater(best, greater(nodes[first], nodes[last - 1]));
    }
    return best;
  }
};

Scratch<std::uint64_t> gap_heap(Stream& stream, const std::uint8_t* gaps,
                                const std::uint32_t* starts, std::size_t leaves) {
  Scratch<std::uint64_t> array = scratch<std::uint64_t>(stream, 2 * leaves);
  std::uint64_t* nodes = array.data();
  for_each(stream, leaves, [=] TRANSECT_STEP(std::size_t i) {
    nodes[leaves + i] = std::uint64_t{gaps[starts[i]]} << 32 | i;
  });
  for (std::size_t end = leaves; end > 1; end = (end + 1) / 2) {
    const std::size_t first = (end + 1) / 2;
    for_each(stream, end - first, [=] TRANSECT_STEP(std::size_t i) {
      nodes[first + i] = greater(nodes[2 * (first + i)], nodes[2 * (first + i) + 1]);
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
  Division block{{range.first, range.last}, 1};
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

}  // namespace

TreePlan plan_tree(Stream& stream, const std::uint8_t* gaps, std::size_t size) {
  const Scratch<std::uint8_t> fenced = fenced_gaps(stream, gaps, size);
  TreePlan plan{leaf_starts(stream, fenced.data() + tree_width, size), {}};
  const auto leaves = static_cast<std::uint32_t>(plan.leaf_starts.size() - 1);
  if (leaves == 1) return plan;
  const Scratch<std::uint64_t> nodes =
      gap_heap(stream, fenced.data() + tree_width, plan.leaf_starts.data(), leaves);
  const GapHeap heap{nodes.data(), leaves};

  for (Scratch<Range> level = filled(stream, 1, Range{0, leaves}); level.size() != 0;) {
    const Range* ranges = level.data();
    const bool evenly = plan.levels.size() >= rules::free_levels<tree_width>;
    auto divisions = tabulate<Division>(stream, level.size(), [=] TRANSECT_STEP(std::size_t i) {
      return divided(heap, ranges[i], evenly);
    });
    const Division* blocks = divisions.data();
    auto children = number<std::uint32_t>(stream, level.size(), [=] TRANSECT_STEP(std::size_t i) {
      int count = 0;
      for (int k = 0; k < blocks[i].lanes; ++k) count += blocks[i].is_block(k) ? 1 : 0;
      return count;
    });
    const std::uint32_t* first_child = children.starts.data();
    level = scratch<Range>(stream, children.total);
    Range* below = level.data();
    for_each(stream, divisions.size(), [=] TRANSECT_STEP(std::size_t i) {
      Range* out = below + first_child[i];
      for (int k = 0; k < blocks[i].lanes; ++k) {
        if (blocks[i].is_block(k)) *out++ = {blocks[i].bounds[k], blocks[i].bounds[k + 1]};
      }
    });
    plan.levels.push_back({std::move(divisions), std::move(children.starts)});
  }
  return plan;
}

}  // namespace transect::TRANSECT_KERNELS
