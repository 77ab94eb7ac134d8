#pragma once

#include "transect/rules/tree.hpp"

namespace transect::rules {

/// When a lane is entered, as float32, with the lane in the lowest bits. Keys are ordered as their
/// times are.
using LaneKey = std::uint32_t;
inline constexpr LaneKey no_lane = ~LaneKey{0};

struct NearestLanes {
  LaneKey first;
  LaneKey second;
};

template <int Width>
TRANSECT_RULE NearestLanes nearest_lanes(const LaneKey* keys) {
  NearestLanes nearest{keys[0], no_lane};
  for (int lane = 1; lane < Width; ++lane) {
    const LaneKey key = keys[lane];
    nearest = {lesser(nearest.first, key), lesser(nearest.second, greater(nearest.first, key))};
  }
  return nearest;
}

/// The blocks of a walk that have lanes left to take. It lies apart from the walk, which a GPU can
/// then keep in registers.
template <int Width>
struct TraversalStack {
  struct alignas(4 * Width) Fork {
    LaneKey keys[Width];
    const Branch* branches;
    LaneKey nearest;
    LaneKey nearest_behind;  ///< Of the forks before this one.
  };

  Fork forks[most_levels<Width>];
};

/// A probe's way through a tree, nearest lane first. A step is `open` or `go_back`, which return
/// a block's keys; `nearest_lanes` on those; and `follow`, which returns the next branch.
/// `traverse` loops over the steps, and the CPU also interleaves those of many rays.
template <class Probe, int Width>
class Walk {
  using Fork = typename TraversalStack<Width>::Fork;

 public:
  TRANSECT_RULE void begin(const Probe& probe, TraversalStack<Width>& stack) {
    probe_ = probe;
    fork_ = stack.forks;
    nearest_behind_ = no_lane;
    limit_ = key(probe.end(), Width - 1);
  }

  [[nodiscard]] TRANSECT_RULE const Probe& probe() const { return probe_; }

  /// Leaves out whatever lies beyond a time or a distance.
  template <class Value>
  TRANSECT_RULE void shorten(Value value) {
    limit_ = lesser(limit_, key(probe_.shorten(value), Width - 1));
  }

  template <Kind Lanes, class T>
  TRANSECT_RULE const LaneKey* open(const Tree<T, Width>& tree, std::uint32_t index) {
    // Told the alignment, the compiler loads a whole plane at once.
    const auto& block =
        static_cast<const Block<T, Width>*>(__builtin_assume_aligned(tree.blocks, 16))[index];
    Fork& fork = *fork_;
    TRANSECT_LANES
    for (int lane = 0; lane < Width; ++lane) {
      fork.keys[lane] = key(probe_.template approach<Lanes>(block[lane]), lane);
    }
    if constexpr (TestsSides<Probe, T>) {
      if (tree.wedges != nullptr) {
        TRANSECT_LANES
        for (int lane = 0; lane < Width; ++lane) {
          const LaneKey later = key(tree.template approach_wedge<Lanes>(probe_, index, lane), lane);
          fork.keys[lane] = greater(fork.keys[lane], later);
        }
      }
    }
    fork.branches = block.branches;
    fork.nearest_behind = nearest_behind_;
    return fork.keys;
  }

  /// For `Kind::way_back`: returns to the deepest block that has a lane within reach.
  TRANSECT_RULE const LaneKey* go_back() {
    Fork* fork = fork_ - 1;
    while (fork->nearest > limit_) --fork;
    fork_ = fork;
    nearest_behind_ = fork->nearest_behind;
    return fork->keys;
  }

  /// Takes the nearest lane, and keeps the block if it has another.
  TRANSECT_RULE Branch follow(const NearestLanes& lanes) {
    const auto [taken, next] = lanes;
    const Branch otherwise = onwards();
    const LaneKey limit = limit_;
    Fork& fork = *fork_;
    const Branch chosen = fork.branches[taken % Width];
    fork_ += next <= limit ? 1 : 0;
    nearest_behind_ = lesser(nearest_behind_, next);
    fork.keys[taken % Width] = no_lane;
    fork.nearest = next;
    // Written as a selection, this becomes a jump that cannot be predicted. A lane's branch is
    // the lesser, unless the borrow makes it all ones.
    const auto out_of_reach = static_cast<std::uint32_t>((std::uint64_t{limit} - taken) >> 32);
    return static_cast<Branch>(lesser<std::uint32_t>(chosen | out_of_reach, otherwise));
  }

  /// What follows an item.
  [[nodiscard]] TRANSECT_RULE Branch onwards() const {
    return nearest_behind_ <= limit_ ? branch(Kind::way_back, 0) : no_branch;
  }

 private:
  template <class Entry>
  static TRANSECT_RULE LaneKey key(Entry entry, int lane) {
    return (__builtin_bit_cast(LaneKey, static_cast<float>(entry)) & ~LaneKey{Width - 1}) | lane;
  }
  template <class Entry>
  static TRANSECT_RULE LaneKey key(Approach<Entry> approach, int lane) {
    return key(approach.entry, lane) | (approach.may_meet ? 0 : no_lane);
  }

  Probe probe_;
  LaneKey limit_;
  LaneKey nearest_behind_;
  Fork* fork_;  ///< Where the next block goes.
};

/// Takes a walk that has begun through a whole tree. `visit(item)` returns whether to go on, and
/// may shorten the walk. A long wall may be visited more than once.
template <class T, int Width, class Probe, class Visit>
TRANSECT_RULE void traverse(const Tree<T, Width>& tree, Walk<Probe, Width>& walk,
                            const Visit& visit) {
  const auto follow = [&](const LaneKey* keys) { return walk.follow(nearest_lanes<Width>(keys)); };
  for (Branch next = tree.root; next != no_branch;) {
    // The threads of a warp meet again after each of these.
    if (kind_of(next) == Kind::way_back) next = follow(walk.go_back());
    while (kind_of(next) == Kind::boxes) {
      next = follow(walk.template open<Kind::boxes>(tree, index_of(next)));
    }
    if (kind_of(next) == Kind::walls) {
      next = follow(walk.template open<Kind::walls>(tree, index_of(next)));
    }
    if (kind_of(next) == Kind::item) next = visit(index_of(next)) ? walk.onwards() : no_branch;
  }
}

/// The same from a probe, with `visit(item, walk)`.
template <class T, int Width, class Probe, class Visit>
TRANSECT_RULE void query(const Tree<T, Width>& tree, const Probe& probe, const Visit& visit) {
  Walk<Probe, Width> walk;
  TraversalStack<Width> stack;
  walk.begin(probe, stack);
  traverse(tree, walk, [&](std::uint32_t item) { return visit(item, walk); });
}

/// Takes query i of a batch all the way. A *visitor* holds one query's walk and its answer so far:
///
///   begin(batch, i, query, stack)   Begins the `walk()`.
///   visit(batch, tree, item)        Returns whether to go on.
///   finish(batch, items, i)         Writes the answer.
template <class Visitor, class T, int Width, class Query>
TRANSECT_RULE void visit_alone(const Tree<T, Width>& tree, const typename Visitor::Batch& batch,
                               std::size_t i, const Query& query) {
  Visitor visitor;
  TraversalStack<Width> stack;
  visitor.begin(batch, i, query, stack);
  traverse(tree, visitor.walk(),
           [&](std::uint32_t item) { return visitor.visit(batch, tree, item); });
  visitor.finish(batch, tree.items, i);
}

}  // namespace transect::rules
