#pragma once

#include <algorithm>

#include "polygon/rings.hpp"
#include "polygon/scatter.hpp"

namespace transect::polygon {

/// The items that a sweep line meets, from left to right, in slots that stay put. It is a skip list
/// (Pugh, 1990): a search takes logarithmic time, and a change beside a known slot constant time.
template <class Item>
class SweepLine {
 public:
  /// The slot that lies beyond both ends. Its item stands for the far left.
  static constexpr Index rim = 0;

  void reset(const Item& far_left) {
    slots_.assign(1, {far_left, {rim, rim}, 0, tallest});
    towers_.assign(tallest, {rim, rim});
    unused_ = none;
    height_ = 0;
  }

  Item& operator[](Index slot) { return slots_[slot].item; }
  [[nodiscard]] Index left(Index slot) const { return slots_[slot].base.left; }
  [[nodiscard]] Index right(Index slot) const { return slots_[slot].base.right; }

  /// The last slot whose item passes a test that holds up to some place; `rim` if none does.
  template <class Test>
  [[nodiscard]] Index last_where(const Test& test) {
    Index slot = rim;
    Index failed = rim;
    for (int level = height_; level >= 0; --level) {
      Index next = link(slot, level).right;
      for (; next != failed && test(slots_[next].item); next = link(slot, level).right) slot = next;
      failed = next;
    }
    return slot;
  }

  /// References to items do not outlast this.
  Index insert_after(Index before, const Item& item) {
    const Index slot = take_slot();
    slots_[slot].item = item;
    for (int level = 0; level <= slots_[slot].height; ++level) {
      while (slots_[before].height < level) before = link(before, level - 1).left;
      const Index after = link(before, level).right;
      link(slot, level) = {before, after};
      link(before, level).right = link(after, level).left = slot;
    }
    return slot;
  }

  void erase(Index slot) {
    for (int level = 0; level <= slots_[slot].height; ++level) {
      const Link gone = link(slot, level);
      link(gone.left, level).right = gone.right;
      link(gone.right, level).left = gone.left;
    }
    slots_[slot].base.right = unused_;
    unused_ = slot;
  }

 private:
  static constexpr int tallest = 14;  // 4^14 is the limit on vertices.

  struct Link {
    Index left;
    Index right;
  };
  struct Slot {
    Item item;
    Link base;
    Index tower;  ///< Where its links above the base start.
    int height;
  };

  Link& link(Index slot, int level) {
    return level == 0 ? slots_[slot].base : towers_[slots_[slot].tower + level - 1];
  }

  Index take_slot() {
    if (unused_ != none) return std::exchange(unused_, slots_[unused_].base.right);
    // The first few slots stay low, since a short list is quickest to walk.
    const int height = slots_.size() <= 6 ? 0 : scattered_level(slots_.size(), tallest);
    height_ = std::max(height_, height);
    slots_.push_back({{}, {}, static_cast<Index>(towers_.size()), height});
    towers_.resize(towers_.size() + height);
    return static_cast<Index>(slots_.size() - 1);
  }

  Array<Slot> slots_;
  Array<Link> towers_;
  Index unused_ = none;
  int height_ = 0;
};

}  // namespace transect::polygon
