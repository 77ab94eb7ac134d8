#include "polygon/point_tree.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"

namespace transect::polygon {
namespace {

constexpr std::size_t leaf_size = 12;

}  // namespace

PointTree::PointTree(Array<NumberedPoint> entries)
    : entries_(std::move(entries)),
      leaves_(std::bit_ceil(entries_.size() / leaf_size + 1)),
      boxes_(2 * leaves_, {}) {
  for (std::size_t node = 1; node < boxes_.size(); ++node) {
    const std::size_t width = leaves_ / std::bit_floor(node);
    const std::size_t leaf = node * width - leaves_;
    NumberedPoint* const first = entries_.data() + start_of(leaf);
    NumberedPoint* const last = entries_.data() + start_of(leaf + width);
    const Box box = box_about(std::span(first, last), &NumberedPoint::point);
    boxes_[node] = box;
    if (width == 1) continue;
    const auto axis = box.x1 - box.x0 > box.y1 - box.y0 ? &Vertex::x : &Vertex::y;
    std::nth_element(first, entries_.data() + start_of(leaf + width / 2), last,
                     [axis](const NumberedPoint& a, const NumberedPoint& b) {
                       return a.point.*axis < b.point.*axis;
                     });
  }
}

}  // namespace transect::polygon
