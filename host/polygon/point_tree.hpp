#pragma once

#include <algorithm>
#include <bit>

#include "polygon/rings.hpp"
#include "polygon/share_out.hpp"
#include "transect/box.hpp"

namespace transect::polygon {

/// A k-d tree over a fixed set of points.
class PointTree {
 public:
  explicit PointTree(Array<NumberedPoint> entries, const Workers* workers = nullptr);

  /// In an order that keeps near points together.
  [[nodiscard]] std::span<const NumberedPoint> entries() const { return entries_; }

  /// Makes the boxes hold `box_of(entry)`, for entries that stand for more than a point.
  template <class BoxOf>
  void widen_boxes(const BoxOf& box_of) {
    const auto widen = [](Box& box, const Box& more) {
      box = {std::min(box.x0, more.x0), std::min(box.y0, more.y0), std::max(box.x1, more.x1),
             std::max(box.y1, more.y1)};
    };
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      for (std::size_t i = start_of(leaf); i < start_of(leaf + 1); ++i) {
        widen(boxes_[leaves_ + leaf], box_of(entries_[i]));
      }
    }
    for (std::size_t node = 2 * leaves_ - 1; node > 1; --node)
      widen(boxes_[node / 2], boxes_[node]);
  }

  /// Whether `accepts(entry)` holds for some entry. Only boxes that pass `may_hold` are entered.
  template <class MayHold, class Accepts>
  [[nodiscard]] bool any_of(const MayHold& may_hold, const Accepts& accepts) const {
    if (entries_.empty()) return false;
    // Node i has the children 2i and 2i + 1, so the walk needs no stack.
    for (std::size_t node = 1;;) {
      if (may_hold(boxes_[node])) {
        if (node < leaves_) {
          node *= 2;
          continue;
        }
        for (std::size_t i = start_of(node - leaves_); i < start_of(node - leaves_ + 1); ++i) {
          if (accepts(entries_[i])) return true;
        }
      }
      node = (node + 1) >> std::countr_one(node);
      if (node == 1) return false;
    }
  }

 private:
  static constexpr std::size_t leaf_size = 12;

  Box halve(std::size_t leaf, std::size_t width);
  [[nodiscard]] std::size_t start_of(std::size_t leaf) const {
    return leaf * entries_.size() >> std::countr_zero(leaves_);
  }

  Array<NumberedPoint> entries_;
  std::size_t leaves_;  ///< A power of two.
  Array<Box> boxes_;
};

}  // namespace transect::polygon
