// Builds a tree from the bottom. Splitting each range at its greatest gap defines a binary tree,
// and each of its largest subtrees that fits a block becomes one. The blocks are the next level.
#include <vector>

#include "numbering.hpp"
#include "tree.hpp"
#include "tree_order.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::Branch;
using rules::Kind;

/// The gap before each of a level's entries, with the widest gap for a block's width on both sides.
template <class Gap>
Scratch<std::uint8_t> fenced_gaps(Stream& stream, std::size_t size, Gap gap) {
  return tabulate<std::uint8_t>(
      stream, size + 2 * std::size_t{tree_width} + 1, [=] TRANSECT_STEP(std::size_t place) {
        const std::size_t i = place - tree_width;
        if (place <= tree_width || i >= size) return 255;
        const int given = gap(i);
        return given != 0 ? given : lowest_bit(i);  // Entries at one place are split evenly.
      });
}

/// Where each block's entries start, and where the last one's end.
Scratch<std::uint32_t> block_starts(Stream& stream, const std::uint8_t* gaps, std::size_t size) {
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

std::vector<Scratch<std::uint32_t>> plan_levels(Stream& stream, const TreeOrder& order) {
  std::size_t size = order.items.size();
  const std::uint8_t* item_gaps = order.gaps.data();
  Scratch<std::uint8_t> fenced =
      fenced_gaps(stream, size, [=] TRANSECT_STEP(std::size_t i) { return item_gaps[i]; });
  std::vector<Scratch<std::uint32_t>> levels;
  while (true) {
    const std::uint8_t* gaps = fenced.data() + tree_width;
    const std::uint32_t* starts = levels.emplace_back(block_starts(stream, gaps, size)).data();
    size = levels.back().size() - 1;
    if (size == 1) return levels;
    const bool evenly = levels.size() >= rules::free_levels<tree_width>;
    fenced = fenced_gaps(stream, size,
                         [=] TRANSECT_STEP(std::size_t i) { return evenly ? 0 : gaps[starts[i]]; });
  }
}

/// What one lane holds.
template <class T>
struct Entry {
  Segment<T> shape;
  Branch branch;
};

/// Writes a level's blocks from number `first` on, and returns their entries for the next level.
template <class T, class EntryAt>
Scratch<Entry<T>> fill_level(Stream& stream, const Scratch<std::uint32_t>& level, Block<T>* blocks,
                             std::uint32_t first, Kind kind, EntryAt entry_at) {
  const std::uint32_t* starts = level.data();
  return tabulate<Entry<T>>(stream, level.size() - 1, [=] TRANSECT_STEP(std::size_t i) {
    const std::uint32_t start = starts[i];
    const int used = static_cast<int>(starts[i + 1] - start);
    Block<T>& block = blocks[first + i];
    Entry<T> entry = entry_at(start);
    Point<T> low = entry.shape.start;
    Point<T> high = low;
    for (int lane = 0; lane < tree_width; ++lane) {
      entry = entry_at(start + rules::lesser(lane, used - 1));
      const auto [from, to] = entry.shape;
      block.x0[lane] = from.x;
      block.y0[lane] = from.y;
      block.x1[lane] = to.x;
      block.y1[lane] = to.y;
      block.branches[lane] = entry.branch | (used - 1 - lane) >> 31;
      low = {rules::lesser(low.x, rules::lesser(from.x, to.x)),
             rules::lesser(low.y, rules::lesser(from.y, to.y))};
      high = {rules::greater(high.x, rules::greater(from.x, to.x)),
              rules::greater(high.y, rules::greater(from.y, to.y))};
    }
    // A block of one block is passed over.
    const bool idle = first != 0 && used == 1;
    return Entry<T>{{low, high}, idle ? entry.branch : rules::branch(kind, first + i)};
  });
}

}  // namespace

template <class T>
detail::TreeArrays<layer_memory> build_tree(Stream& stream,
                                            const detail::IndexedShapes<T, layer_memory>& shapes) {
  if (shapes.items.size() == 0) return {};
  const Segment<T>* segments = shapes.items.data();
  const bool of_walls = shapes.kind == detail::Indexed::walls;
  TreeOrder order = tree_order(stream, segments, shapes.items.size(), of_walls);
  const std::vector<Scratch<std::uint32_t>> levels = plan_levels(stream, order);

  std::size_t block_count = 0;
  for (const Scratch<std::uint32_t>& level : levels) block_count += level.size() - 1;
  auto bytes = result<std::byte>(stream, block_count * sizeof(Block<T>) + alignof(Block<T>));
  auto* blocks = aligned_within<Block<T>>(bytes.data());

  const std::uint32_t* items = order.items.data();
  const rules::Twins twins{order.twin_starts.data(), order.twin_members.data()};
  Kind kind = of_walls ? Kind::walls : Kind::boxes;
  Scratch<Entry<T>> entries =
      fill_level(stream, levels[0], blocks, 0, kind, [=] TRANSECT_STEP(std::size_t i) {
        return Entry<T>{segments[twins.member(items[i], 0)], rules::branch(Kind::item, items[i])};
      });
  std::uint32_t filled_blocks = entries.size();
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const Entry<T>* below = entries.data();
    kind = Kind::boxes;
    entries = fill_level(stream, levels[level], blocks, filled_blocks, kind,
                         [=] TRANSECT_STEP(std::size_t i) { return below[i]; });
    filled_blocks += entries.size();
  }
  return {std::move(bytes), rules::branch(kind, filled_blocks - 1),
          kept(std::move(order.twin_starts)), kept(std::move(order.twin_members))};
}

template detail::TreeArrays<layer_memory> build_tree(
    Stream&, const detail::IndexedShapes<float, layer_memory>&);
template detail::TreeArrays<layer_memory> build_tree(
    Stream&, const detail::IndexedShapes<double, layer_memory>&);

}  // namespace transect::TRANSECT_KERNELS
