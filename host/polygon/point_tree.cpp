#include "polygon/point_tree.hpp"

#include <algorithm>
#include <limits>

namespace transect::polygon {
namespace {

constexpr std::size_t leaf_size = 12;
constexpr double endless = std::numeric_limits<double>::infinity();
constexpr Box empty_box{endless, endless, -endless, -endless};

void include(Box& box, const Vertex& p) {
  box = {std::min(box.x0, p.x), std::min(box.y0, p.y), std::max(box.x1, p.x),
         std::max(box.y1, p.y)};
}

}  // namespace

Box box_about(Path points) {
  Box box = empty_box;
  for (const Vertex& p : points) include(box, p);
  return box;
}

double largest_coordinate(Path points) {
  const Box box = box_about(points);
  return std::max({-box.x0, -box.y0, box.x1, box.y1});
}

PointTree::PointTree(Array<Entry> entries)
    : entries_(std::move(entries)),
      leaves_(std::bit_ceil(entries_.size() / leaf_size + 1)),
      boxes_(2 * leaves_, empty_box) {
  for (std::size_t node = 1; node < boxes_.size(); ++node) {
    const std::size_t width = leaves_ / std::bit_floor(node);
    const std::size_t leaf = node * width - leaves_;
    Entry* const first = entries_.data() + start_of(leaf);
    Entry* const last = entries_.data() + start_of(leaf + width);
    Box box = empty_box;
    for (const Entry* entry = first; entry != last; ++entry) include(box, entry->point);
    boxes_[node] = box;
    if (width == 1) continue;
    const auto axis = box.x1 - box.x0 > box.y1 - box.y0 ? &Vertex::x : &Vertex::y;
    std::nth_element(
        first, entries_.data() + start_of(leaf + width / 2), last,
        [axis](const Entry& a, const Entry& b) { return a.point.*axis < b.point.*axis; });
  }
}

}  // namespace transect::polygon
