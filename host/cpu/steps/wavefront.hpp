#pragma once

// One ray alone leaves the processor waiting: each step needs the result of the last, and which
// kind comes next cannot be predicted. So many rays are under way at once, queued by their next
// step.
#include <span>
#include <utility>

#include "cpu/columns.hpp"
#include "cpu/shuffled.hpp"
#include "kernels/index/tree.hpp"
#include "transect/rules/first_hit.hpp"

namespace transect::cpu::steps {

using rules::Branch;
using rules::Kind;
using rules::LaneKey;

/// More of them hide the wait for memory, but fewer stay in the first cache.
inline constexpr std::size_t most_under_way = 160;
inline constexpr std::size_t most_for_small_tree = 48;

/// Fewer rays than this do not fill one another's gaps.
inline constexpr std::size_t fewest_for_queues = 8;

/// In a core's second-level cache. The root is the last block.
template <class T>
bool stays_in_cache(const Tree<T>& tree) {
  return rules::index_of(tree.root) * sizeof(Block<T>) <= std::size_t{1} << 19;
}

/// As `rules::nearest_lanes`, by merging halves, which no compiler finds by itself.
inline rules::NearestLanes nearest_lanes(const LaneKey* keys) {
  static_assert(tree_width == 8);
  using Four [[gnu::vector_size(16), gnu::may_alias]] = LaneKey;
  const auto* fours = reinterpret_cast<const Four*>(keys);
  Four first = rules::lesser(fours[0], fours[1]);
  Four second = rules::greater(fours[0], fours[1]);
  const auto merge = [&](Four other_first, Four other_second) {
    second = rules::lesser(rules::greater(first, other_first), rules::lesser(second, other_second));
    first = rules::lesser(first, other_first);
  };
  merge(shuffled<2, 3, 0, 1>(first, first), shuffled<2, 3, 0, 1>(second, second));
  merge(shuffled<1, 0, 3, 2>(first, first), shuffled<1, 0, 3, 2>(second, second));
  return {first[0], second[0]};
}

template <class Visitor>
struct alignas(32) Active : Visitor {
  std::size_t number;
  rules::TraversalStack<tree_width>* stack;
};

/// The rays that wait for each kind of step.
template <class Visitor>
class Queues {
 public:
  struct Waiting {
    Active<Visitor>* state;
    Branch to;
  };

  Queues() {
    for (std::size_t i = 0; i < kinds; ++i) ends_[i] = waiting_[i];
  }

  /// Empties a queue. What it held stays valid until `put` has passed it.
  std::span<Waiting> take(Kind kind) {
    Waiting* first = waiting_[number(kind)];
    return {first, std::exchange(ends_[number(kind)], first)};
  }

  void put(Active<Visitor>* state, Branch to) {
    *ends_[number(rules::kind_of(to))]++ = {state, to};
  }

 private:
  static constexpr std::size_t kinds = 5;

  static std::size_t number(Kind kind) { return static_cast<std::ptrdiff_t>(kind) + 1; }

  Waiting* ends_[kinds];
  Waiting waiting_[kinds][most_under_way];
};

template <class T, class Visitor>
class Wavefront {
  using Batch = typename Visitor::Batch;
  using Waiting = typename Queues<Visitor>::Waiting;

 public:
  Wavefront(const Tree<T>& tree, const Batch& batch) : tree_(tree), batch_(batch) {}

  void run(std::size_t first, std::size_t last) {
    const auto begin = [&](Active<Visitor>& state) {
      state.begin(batch_, first, batch_[first], *state.stack);
      state.number = first++;
      queues_.put(&state, tree_.root);
    };
    std::size_t under_way =
        std::min(stays_in_cache(tree_) ? most_for_small_tree : most_under_way, last - first);
    for (std::size_t i = 0; i < under_way; ++i) {
      active_[i].stack = stacks_ + i;
      begin(active_[i]);
    }
    while (under_way != 0) {
      choose(Kind::way_back, [](const Waiting& ray) { return ray.state->walk().go_back(); });
      open<Kind::boxes>();
      open<Kind::walls>();
      visit_items();
      for (const Waiting ray : queues_.take(Kind::end)) {
        ray.state->finish(batch_, tree_.items, ray.state->number);
        first < last ? begin(*ray.state) : static_cast<void>(--under_way);
      }
    }
  }

 private:
  template <Kind Lanes>
  void open() {
    choose(Lanes, [tree = tree_](const Waiting& ray) {
      return ray.state->walk().template open<Lanes>(tree, rules::index_of(ray.to));
    });
  }

  /// Two short loops overlap more of their passes than one long one would.
  template <class KeysOf>
  void choose(Kind kind, const KeysOf& keys_of) {
    const std::span<const Waiting> rays = queues_.take(kind);
    const LaneKey* keys[most_under_way];
    for (std::size_t i = 0; i < rays.size(); ++i) keys[i] = keys_of(rays[i]);
    const auto follow = [&](const auto& fetch) {
      for (std::size_t i = 0; i < rays.size(); ++i) {
        Active<Visitor>* state = rays[i].state;
        const Branch to = state->walk().follow(nearest_lanes(keys[i]));
        queues_.put(state, to);
        fetch(to);
      }
    };
    if (stays_in_cache(tree_)) return follow([](Branch) {});
    follow([blocks = tree_.blocks](Branch to) {
      // For what is not a block, the first: a jump would cost more than a needless prefetch.
      const bool is_block = static_cast<std::uint32_t>(to) < rules::branch(Kind::item, 0);
      prefetch(blocks[rules::index_of(to) & -static_cast<std::uint32_t>(is_block)]);
    });
  }

  void visit_items() {
    for (const Waiting ray : queues_.take(Kind::item)) {
      const bool goes_on = ray.state->visit(batch_, tree_, rules::index_of(ray.to));
      queues_.put(ray.state, goes_on ? ray.state->walk().onwards() : rules::no_branch);
    }
  }

  void visit_items()
    requires rules::TriesWalls<Visitor>
  {
    const std::span<const Waiting> taken = queues_.take(Kind::item);
    const std::size_t count = taken.size();
    std::int32_t numbers[most_under_way];
    alignas(64) T starts[most_under_way];
    alignas(64) double radii[most_under_way];
    std::fill(radii + count, radii + Columns<T, most_under_way>::padded(count), 0.0);
    std::fill(starts + count, starts + Columns<T, most_under_way>::padded(count), T{0});
    for (std::size_t i = 0; i < count; ++i) {
      numbers[i] = taken[i].state->wall_of(tree_.duplicates, rules::index_of(taken[i].to));
      starts[i] = taken[i].state->start();
      radii[i] = taken[i].state->radius();
    }
    Columns<T, most_under_way> rays;
    Columns<T, most_under_way> walls;
    rays.read(count, [&](std::size_t i) { return &taken[i].state->ray(); });
    walls.read(count, [&](std::size_t i) { return tree_.items + numbers[i]; });
    // Each of a contact's three members has a column.
    alignas(64) T times[most_under_way];
    alignas(64) typename Visitor::Detail firsts[most_under_way];
    alignas(64) typename Visitor::Detail seconds[most_under_way];
    for (std::size_t i = 0; i < rays.padded(count); ++i) {
      auto [own_t, own_first, own_second] =
          Visitor::try_wall(rays[i], walls[i], starts[i], radii[i]);
      times[i] = own_t;
      firsts[i] = own_first;
      seconds[i] = own_second;
    }
    for (std::size_t i = 0; i < count; ++i) {
      Active<Visitor>* state = taken[i].state;
      const bool goes_on =
          state->take(batch_, tree_.items, numbers[i], {times[i], firsts[i], seconds[i]});
      queues_.put(state, goes_on ? state->walk().onwards() : rules::no_branch);
    }
  }

  Tree<T> tree_;
  Batch batch_;
  Queues<Visitor> queues_;
  Active<Visitor> active_[most_under_way];
  rules::TraversalStack<tree_width> stacks_[most_under_way];
};

template <class Visitor, class T>
void visit_all(Executor& executor, const Tree<T>& tree, const typename Visitor::Batch& batch) {
  if (batch.size < fewest_for_queues) {
    return for_each(executor, batch.size,
                    [&](std::size_t i) { rules::visit_alone<Visitor>(tree, batch, i, batch[i]); });
  }
  for_ranges(executor, batch.size, [&](std::size_t first, std::size_t last) {
    Wavefront<T, Visitor>(tree, batch).run(first, last);
  });
}

template <template <class, int, rules::Effort> class Visitor, class T, class Batch>
void find_first_hits(Executor& executor, const Tree<T>& tree, const Batch& batch) {
  visit_all<Visitor<T, tree_width, rules::Effort::exact>>(executor, tree, batch);
}

}  // namespace transect::cpu::steps
