#include "polygon/point_tree.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"

namespace transect::polygon {

PointTree::PointTree(Array<NumberedPoint> entries, const Workers* workers)
    : entries_(std::move(entries)), leaves_(std::bit_ceil(entries_.size() / leaf_size + 1)) {
  constexpr std::size_t leaves_per_task = 256;
  boxes_.resize(2 * leaves_);
  for (std::size_t nodes = 1; nodes <= leaves_; nodes *= 2) {
    const std::size_t width = leaves_ / nodes;
    share_out(workers, nodes, 1 + leaves_per_task / width, [&](std::size_t i, std::size_t last) {
      for (; i < last; ++i) boxes_[nodes + i] = halve(i * width, width);
    });
  }
}

/// Orders the entries of `width` leaves about their middle, and returns their box.
Box PointTree::halve(std::size_t leaf, std::size_t width) {
  NumberedPoint* const first = entries_.data() + start_of(leaf);
  NumberedPoint* const last = entries_.data() + start_of(leaf + width);
  const Box box = box_about(std::span(first, last), &NumberedPoint::point);
  if (width == 1) return box;
  const auto axis = box.x1 - box.x0 > box.y1 - box.y0 ? &Vertex::x : &Vertex::y;
  std::nth_element(first, entries_.data() + start_of(leaf + width / 2), last,
                   [axis](const NumberedPoint& a, const NumberedPoint& b) {
                     return a.point.*axis < b.point.*axis;
                   });
  return box;
}

}  // namespace transect::polygon
