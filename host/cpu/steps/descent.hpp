#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "kernels/index/tree.hpp"

// Where the order of items does not matter, a group of queries goes down the tree together. Every
// loop runs over many of them without a branch.
namespace transect::cpu::steps {

using rules::Branch;
using rules::Kind;

struct Visit {
  std::uint32_t query;  ///< Within the group.
  Branch to;
};

/// Grows without writing.
class VisitStack {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Visit* data() const { return visits_.data(); }

  /// Makes room for so many more, and returns where they go.
  Visit* reserve(std::size_t more) {
    if (size_ + more > visits_.size()) {
      Buffer<Visit> larger(2 * (size_ + more));
      std::copy_n(visits_.data(), size_, larger.data());
      visits_ = std::move(larger);
    }
    return visits_.data() + size_;
  }
  void end_at(const Visit* end) { size_ = end - data(); }

 private:
  Buffer<Visit> visits_;
  std::size_t size_ = 0;
};

template <class T, class Predicate>
class Descent {
  using Probe = decltype(std::declval<Predicate>().probe());

 public:
  static constexpr std::size_t group_size = 256;

  explicit Descent(const Tree<T>& tree) : tree_(tree) {}

  void set_query(std::size_t place, const Predicate& query) { queries_[place] = query; }

  /// Finds the items that the first `count` queries may meet, unless there are more than `most`.
  bool run(std::size_t count, std::size_t most) {
    items_.end_at(items_.data());
    for (std::size_t i = 0; i < count; ++i) probes_[i] = queries_[i].probe();
    for (std::size_t first = 0; first < count; first += packet_size) {
      const std::size_t size = std::min(packet_size, count - first);
      if (!take_packet(first, size)) start_at_root(first, size);
    }
    while (boxes_.size() + walls_.size() != 0 && items_.size() <= most) {
      if (boxes_.size() != 0 && walls_.size() < 2 * group_size) {
        open<Kind::boxes>(boxes_);
      } else {
        open<Kind::walls>(walls_);
      }
    }
    return items_.size() <= most;
  }

  [[nodiscard]] std::span<const Visit> items() const { return {items_.data(), items_.size()}; }

 private:
  static constexpr std::size_t packet_size = 16;

  struct Opened {
    const Branch* branches;
    std::uint32_t query;
    std::uint32_t lanes;  ///< A bit for each that is still to be followed.
  };

  /// A bit for each lane that `test(lane)` holds for.
  template <int Width, class Test>
  static std::uint32_t lanes_where(const Test& test) {
    using Word = rules::Word<T>;
    Word lanes = 0;
    TRANSECT_LANES
    for (Word lane = 0; lane < Width; ++lane) lanes |= static_cast<Word>(test(lane)) << lane;
    return lanes;
  }

  void start_at_root(std::size_t first, std::size_t size) {
    VisitStack& stack = rules::kind_of(tree_.root) == Kind::boxes ? boxes_ : walls_;
    Visit* out = stack.reserve(size);
    for (std::uint32_t i = first; i < first + size; ++i) *out++ = {i, tree_.root};
    stack.end_at(out);
  }

  /// Short queries that lie together go down as far as the walls in one box. This gives up if that
  /// box meets too much, and then does not try again for a while.
  bool take_packet(std::size_t first, std::size_t size) {
    if (size < packet_size || rules::kind_of(tree_.root) != Kind::boxes) return false;
    if (pause_ > 0) {
      --pause_;
      return false;
    }
    rules::SegmentLanes<T, packet_size> packet;
    Segment<T> all = rules::empty_box<T>();
    std::uint32_t lowest = rules::item_limit;
    for (std::size_t i = 0; i < packet_size; ++i) {
      const Segment<T> box = queries_[first + i].box();
      packet.set(i, box);
      all = rules::box_round(all, box);
      lowest = std::min(lowest, queries_[first + i].lowest_item);
    }

    constexpr std::size_t most_met = 4 * packet_size;
    struct Met {
      const Block<T>* block;
      int lane;
    } met[most_met + tree_width];
    Branch blocks[most_met + tree_width]{tree_.root};
    std::size_t block_count = 1;
    std::size_t met_count = 0;
    for (std::size_t i = 0; i < block_count; ++i) {
      const Block<T>& block = tree_.blocks[rules::index_of(blocks[i])];
      const auto meets = [&](int lane) { return rules::boxes_meet(all, block[lane]); };
      for (auto lanes = lanes_where<tree_width>(meets); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const bool is_boxes = rules::kind_of(block.branches[lane]) == Kind::boxes;
        blocks[block_count] = block.branches[lane];
        met[met_count] = {&block, lane};
        block_count += is_boxes ? 1 : 0;
        met_count += is_boxes ? 0 : 1;
      }
      if (block_count + met_count >= most_met) {
        pause_ = std::exchange(next_pause_, std::min(2 * next_pause_ + 1, 255));
        return false;
      }
    }
    next_pause_ = 0;

    for (const auto [block, lane] : std::span(met, met_count)) {
      const Branch to = block->branches[lane];
      if (lowest != 0 && rules::kind_of(to) == Kind::walls &&
          lanes_from(lowest, tree_.blocks[rules::index_of(to)]) == 0)
        continue;
      Segment<T> box = (*block)[lane];
      const auto meets = [&](int query) { return rules::boxes_meet(box, packet[query]); };
      std::uint32_t queries = lanes_where<packet_size>(meets);
      VisitStack& stack = rules::kind_of(to) == Kind::walls ? walls_ : items_;
      Visit* out = stack.reserve(packet_size);
      stack.end_at(out + std::popcount(queries));
      // Writing too many leaves fewer loop exits to mispredict.
      do {
        for (int k = 0; k < 8; ++k, queries &= queries - 1) {
          *out++ = {static_cast<std::uint32_t>(first + std::countr_zero(queries)), to};
        }
      } while (queries != 0);
    }
    return true;
  }

  template <Kind Lanes>
  [[nodiscard]] std::uint32_t lanes_met(std::uint32_t index, std::uint32_t query) const {
    const Block<T>& block = tree_.blocks[index];
    const Probe& probe = probes_[query];
    const auto passes = [&](auto approach) {
      return approach.may_meet & (approach.entry <= probe.end());
    };
    std::uint32_t met = lanes_where<tree_width>(
        [&](int lane) { return passes(probe.template approach<Lanes>(block[lane])); });
    if constexpr (rules::TestsSides<Probe, T>) {
      if (tree_.wedges != nullptr) {
        met &= lanes_where<tree_width>([&](int lane) {
          return passes(tree_.template approach_wedge<Lanes>(probe, index, lane));
        });
      }
    }
    if (Lanes == Kind::boxes || queries_[query].lowest_item == 0) return met;
    return met & lanes_from(queries_[query].lowest_item, block);
  }

  static std::uint32_t lanes_from(std::uint32_t lowest_item, const Block<T>& leaf) {
    const Branch lowest = rules::branch(Kind::item, lowest_item);
    return lanes_where<tree_width>([&](int lane) { return leaf.branches[lane] >= lowest; });
  }

  /// Opens the blocks at the top of a stack.
  template <Kind Lanes>
  void open(VisitStack& stack) {
    const std::size_t taken = rules::lesser(stack.size(), 2 * group_size);
    const Visit* visits = stack.data() + stack.size() - taken;
    Opened opened[2 * group_size];
    for (std::size_t i = 0; i < taken; ++i) {
      constexpr std::size_t ahead = 8;
      prefetch(tree_.blocks[rules::index_of(visits[rules::lesser(i + ahead, taken - 1)].to)]);
      const std::uint32_t index = rules::index_of(visits[i].to);
      opened[i] = {tree_.blocks[index].branches, visits[i].query,
                   lanes_met<Lanes>(index, visits[i].query)};
    }
    stack.end_at(visits);

    // Each round follows one lane of every block that has any left.
    for (std::size_t left = without_empty(opened, taken); left != 0;) {
      Visit* boxes = boxes_.reserve(left);
      Visit* walls = walls_.reserve(left);
      Visit* items = items_.reserve(left);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < left; ++i) {
        Opened block = opened[i];
        const Visit visit{block.query, block.branches[std::countr_zero(block.lanes)]};
        if constexpr (Lanes == Kind::walls) {
          *items++ = visit;
        } else {
          *boxes = *walls = *items = visit;
          boxes += rules::kind_of(visit.to) == Kind::boxes ? 1 : 0;
          walls += rules::kind_of(visit.to) == Kind::walls ? 1 : 0;
          items += rules::kind_of(visit.to) == Kind::item ? 1 : 0;
        }
        block.lanes &= block.lanes - 1;
        opened[kept] = block;
        kept += block.lanes != 0 ? 1 : 0;
      }
      boxes_.end_at(boxes);
      walls_.end_at(walls);
      items_.end_at(items);
      left = kept;
    }
  }

  static std::size_t without_empty(Opened* opened, std::size_t count) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Opened block = opened[i];
      opened[kept] = block;
      kept += block.lanes != 0 ? 1 : 0;
    }
    return kept;
  }

  Tree<T> tree_;
  Predicate queries_[group_size];
  Probe probes_[group_size];
  VisitStack boxes_;
  VisitStack walls_;
  VisitStack items_;
  int pause_ = 0;
  int next_pause_ = 0;
};

}  // namespace transect::cpu::steps
