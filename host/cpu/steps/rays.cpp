// One ray alone leaves the processor waiting: each step needs the result of the last, and which
// kind comes next cannot be predicted. So many rays are under way at once, queued by their next
// step.
#include <cstring>

#include "cpu/columns.hpp"
#include "transect/rules/ray.hpp"
#include "walks.hpp"

namespace transect::cpu::steps {
namespace {

using rules::Branch;
using rules::Kind;
using rules::LaneKey;

/// Enough for long loops over each queue, while the walks stay in the cache.
constexpr std::size_t slots = 96;

/// As `rules::nearest_lanes`, by merging halves, which no compiler finds by itself.
rules::NearestLanes nearest_lanes(const LaneKey* keys) {
  static_assert(tree_width == 8);
  using Four [[gnu::vector_size(16), gnu::may_alias]] = LaneKey;
  const auto* fours = reinterpret_cast<const Four*>(keys);
  Four first = rules::lesser(fours[0], fours[1]);
  Four second = rules::greater(fours[0], fours[1]);
  const auto merge = [&](Four other_first, Four other_second) {
    second = rules::lesser(rules::greater(first, other_first), rules::lesser(second, other_second));
    first = rules::lesser(first, other_first);
  };
  merge(__builtin_shufflevector(first, first, 2, 3, 0, 1),
        __builtin_shufflevector(second, second, 2, 3, 0, 1));
  merge(__builtin_shufflevector(first, first, 1, 0, 3, 2),
        __builtin_shufflevector(second, second, 1, 0, 3, 2));
  return {first[0], second[0]};
}

/// The slots that wait for each kind of step.
class Queues {
 public:
  struct Taken {
    std::uint8_t slot[slots];
    std::size_t size;
  };

  void take(Kind kind, Taken& taken) {
    std::memcpy(taken.slot, slots_[number(kind)], slots);
    taken.size = lengths_ >> 8 * number(kind) & 0xff;
    lengths_ -= taken.size << 8 * number(kind);
  }

  /// Queues each slot for the branch that `step(i, slot)` returns.
  template <class Step>
  void put(const Taken& taken, const Step& step) {
    std::uint64_t lengths = lengths_;
    for (std::size_t i = 0, size = taken.size; i < size; ++i) {
      const std::size_t slot = taken.slot[i];
      next_[slot] = step(i, slot);
      const std::size_t queue = number(rules::kind_of(next_[slot]));
      slots_[queue][lengths >> 8 * queue & 0xff] = static_cast<Slot>(slot);
      lengths += std::uint64_t{1} << 8 * queue;
    }
    lengths_ = lengths;
  }

  [[nodiscard]] std::uint32_t target(std::size_t slot) const {
    return rules::index_of(next_[slot]);
  }
  /// For what is not a block, 0: a jump would cost more than a needless prefetch.
  [[nodiscard]] std::uint32_t block_or_first(std::size_t slot) const {
    const bool is_block = static_cast<std::uint32_t>(next_[slot]) < rules::branch(Kind::item, 0);
    return target(slot) & -static_cast<std::uint32_t>(is_block);
  }

 private:
  enum class Slot : std::uint8_t {};  // A plain byte could alias anything.

  static std::size_t number(Kind kind) { return static_cast<int>(kind) + 1; }

  Branch next_[slots];
  Slot slots_[5][slots]{};
  std::uint64_t lengths_ = 0;  ///< A byte each, so that they stay in one register.
};

template <class T>
class Wavefront {
 public:
  Wavefront(const Tree<T>& tree, const rules::RayBatch<T>& batch) : tree_(tree), batch_(batch) {}

  void run(std::size_t first, std::size_t last) {
    const auto begin = [&](std::size_t, std::size_t slot) {
      casts_[slot].begin(batch_, first, batch_.rays[first], trails_[slot]);
      rays_[slot] = first++;
      return tree_.root;
    };
    std::size_t under_way = taken_.size = std::min(slots, last - first);
    for (std::size_t i = 0; i < under_way; ++i) taken_.slot[i] = i;
    queues_.put(taken_, begin);

    while (under_way != 0) {
      choose(Kind::way_back, [&](std::size_t slot) { return walk(slot).go_back(); });
      open<Kind::boxes>();
      open<Kind::walls>();
      visit_items();

      queues_.take(Kind::end, taken_);
      for (std::size_t i = 0; i < taken_.size; ++i) {
        casts_[taken_.slot[i]].finish(batch_, rays_[taken_.slot[i]]);
      }
      under_way -= taken_.size;
      taken_.size = std::min(taken_.size, last - first);
      under_way += taken_.size;
      queues_.put(taken_, begin);
    }
  }

 private:
  rules::Walk<T, tree_width>& walk(std::size_t slot) { return casts_[slot].walk(); }

  template <Kind Lanes>
  void open() {
    choose(Lanes, [&](std::size_t slot) {
      return walk(slot).template open<Lanes>(tree_.blocks[queues_.target(slot)]);
    });
  }

  /// Two short loops overlap more of their passes than one long one would.
  template <class KeysOf>
  void choose(Kind kind, const KeysOf& keys_of) {
    queues_.take(kind, taken_);
    const LaneKey* keys[slots];
    for (std::size_t i = 0, size = taken_.size; i < size; ++i) keys[i] = keys_of(taken_.slot[i]);
    queues_.put(taken_, [&](std::size_t i, std::size_t slot) {
      return walk(slot).follow(nearest_lanes(keys[i]));
    });
    if (stays_in_cache(tree_)) return;
    for (std::size_t i = 0; i < taken_.size; ++i) {
      prefetch(tree_.blocks[queues_.block_or_first(taken_.slot[i])]);
    }
  }

  void visit_items() {
    queues_.take(Kind::item, taken_);
    const std::size_t count = taken_.size;
    std::int32_t numbers[slots];
    alignas(64) T starts[slots]{};
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t slot = taken_.slot[i];
      numbers[i] = casts_[slot].wall_of(tree_.twins, queues_.target(slot));
      starts[i] = walk(slot).start();
    }
    Columns<T, slots> rays;
    Columns<T, slots> walls;
    rays.read(count, [&](std::size_t i) { return &casts_[taken_.slot[i]].ray(); });
    walls.read(count, [&](std::size_t i) { return tree_.items + numbers[i]; });
    alignas(64) T t[slots];
    alignas(64) rules::Word<T> sides[slots];
    for (std::size_t i = 0; i < rays.padded(count); ++i) {
      auto contact = rules::try_contact<rules::Effort::quick>(rays[i], walls[i], starts[i]);
      t[i] = contact.t;
      sides[i] = contact.side;
    }
    queues_.put(taken_, [&](std::size_t i, std::size_t slot) {
      // The quick level decides only contacts that are inside the wall.
      const rules::Contact<T> contact{t[i], sides[i], rules::code<T>(Place::inside)};
      return casts_[slot].visit(batch_, tree_.items, numbers[i], contact) ? walk(slot).onwards()
                                                                          : rules::no_branch;
    });
  }

  Tree<T> tree_;
  rules::RayBatch<T> batch_;
  Queues queues_;
  Queues::Taken taken_;
  std::size_t rays_[slots];
  rules::Cast<T, tree_width> casts_[slots];
  rules::Trail<tree_width> trails_[slots];
};

}  // namespace

template <class T>
void cast_rays(Stream& stream, const Tree<T>& tree, const rules::RayBatch<T>& batch) {
  for_ranges(stream, batch.size, [&](std::size_t first, std::size_t last) {
    Wavefront<T>(tree, batch).run(first, last);
  });
}

template void cast_rays(Stream&, const Tree<float>&, const rules::RayBatch<float>&);
template void cast_rays(Stream&, const Tree<double>&, const rules::RayBatch<double>&);

}  // namespace transect::cpu::steps
