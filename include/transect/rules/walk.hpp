#pragma once

#include "transect/rules/tree.hpp"

namespace transect::rules {

/// A segment's way through a tree, nearest lane first. Each step takes a branch and returns the
/// next, so a GPU thread can loop over them while the CPU interleaves the steps of many walks.
template <class T, int Width>
class Walk {
 public:
  TRANSECT_RULE void begin(const Probe<T>& probe) {
    probe_ = probe;
    depth_ = 0;
    limit_ = none - 1;
    forks_[0].nearest_above = none;
  }

  [[nodiscard]] TRANSECT_RULE const Probe<T>& probe() const { return probe_; }

  /// Leaves out whatever is entered after t.
  TRANSECT_RULE void shorten(T t) { limit_ = key(t, Width - 1); }

  /// The step for a block.
  template <Kind Lanes>
  TRANSECT_RULE Branch open(const Block<T, Width>* blocks, Branch to) {
    const Block<T, Width>& block = blocks[index_of(to)];
    Probe<T> probe = probe_;
    Key keys[Width];
    Key nearest = none;
    TRANSECT_LANES
    for (int lane = 0; lane < Width; ++lane) {
      const bool met = probe.template may_meet<Lanes>(block[lane]) & (block.branches[lane] >= 0);
      keys[lane] = key(probe.entry(block[lane]), lane) | (met ? 0 : none);
      nearest = lesser(nearest, keys[lane]);
    }
    Key* kept = keys_[depth_];
    TRANSECT_LANES
    for (int lane = 0; lane < Width; ++lane) kept[lane] = keys[lane];
    forks_[depth_].block = index_of(to);
    return take(block, keys, nearest);
  }

  /// What follows an item.
  [[nodiscard]] TRANSECT_RULE Branch onwards() const {
    return forks_[depth_].nearest_above <= limit_ ? branch(Kind::way_back, 0) : no_branch;
  }

  /// The step for `Kind::way_back`: the next lane of the deepest block that has one within reach.
  TRANSECT_RULE Branch go_back(const Block<T, Width>* blocks) {
    --depth_;
    while (forks_[depth_].next > limit_) --depth_;
    return take(blocks[forks_[depth_].block], keys_[depth_], forks_[depth_].next);
  }

 private:
  /// A time as float32, with a lane in its lowest bits. Keys are ordered as their times are.
  using Key = std::uint32_t;
  static constexpr Key none = 0x7fffffff;

  static TRANSECT_RULE Key key(T t, int lane) {
    return (__builtin_bit_cast(Key, static_cast<float>(t)) & ~Key{Width - 1}) | lane;
  }

  /// Follows a lane of the block at the current depth, and keeps the block if it has another.
  TRANSECT_RULE Branch take(const Block<T, Width>& block, const Key* keys, Key taken) {
    Key gap = none - taken;  // The keys up to the one taken wrap round to larger gaps.
    TRANSECT_LANES
    for (int lane = 0; lane < Width; ++lane) gap = lesser(gap, keys[lane] - (taken + 1));
    const Key next = taken + 1 + gap;
    const Branch otherwise = onwards();
    const Branch chosen = block.branches[taken % Width];
    Fork* fork = forks_ + depth_;
    fork[0].next = next;
    fork[1].nearest_above = lesser(fork[0].nearest_above, next);
    depth_ += next <= limit_ ? 1 : 0;
    // Written as a selection, this becomes a jump that cannot be predicted.
    return otherwise ^ ((otherwise ^ chosen) & -static_cast<Branch>(taken <= limit_));
  }

  struct Fork {
    std::uint32_t block;
    Key next;
    Key nearest_above;  ///< The least `next` of the forks before this one.
  };

  alignas(4 * Width) Key keys_[most_levels<Width>][Width];
  Probe<T> probe_;
  Key limit_;
  int depth_;
  Fork forks_[most_levels<Width> + 1];
};

/// Walks a whole tree. `visit(item)` returns whether to go on, and may shorten the walk.
template <class T, int Width, class Visit>
TRANSECT_RULE void walk_through(const Tree<T, Width>& tree, Walk<T, Width>& walk,
                                const Visit& visit) {
  for (Branch next = tree.root; next != no_branch;) {
    if (kind_of(next) == Kind::way_back) next = walk.go_back(tree.blocks);
    while (kind_of(next) == Kind::boxes) next = walk.template open<Kind::boxes>(tree.blocks, next);
    if (kind_of(next) == Kind::walls) next = walk.template open<Kind::walls>(tree.blocks, next);
    if (kind_of(next) == Kind::item) next = visit(index_of(next)) ? walk.onwards() : no_branch;
  }
}

}  // namespace transect::rules
