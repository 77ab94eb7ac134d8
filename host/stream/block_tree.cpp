#include "stream/block_tree.hpp"

#include <algorithm>
#include <bit>

#include "polygon/box_about.hpp"

namespace transect::stream {
namespace {

using polygon::Vertex;

constexpr int sample_rarity_bits = 9;

}  // namespace

void BlockTree::add_sample(polygon::Path vertices, std::vector<Vertex>& sample) {
  const auto mixed = [](std::uint64_t bits) { return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U; };
  for (const Vertex& p : vertices) {
    const std::uint64_t hash =
        mixed(mixed(mixed(std::bit_cast<std::uint64_t>(p.x)) + std::bit_cast<std::uint64_t>(p.y)));
    if (hash >> (64 - sample_rarity_bits) == 1) sample.push_back(p);
  }
}

BlockTree::BlockTree(std::vector<Vertex> sample) {
  std::ranges::sort(sample,
                    [](const Vertex& p, const Vertex& q) { return polygon::sweeps_before(p, q); });
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  constexpr double far = rules::endless<double>;
  divide(sample, {-far, -far, far, far});
}

void BlockTree::divide(std::span<Vertex> sample, const Box& box) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({nullptr, 0, static_cast<std::uint32_t>(boxes_.size())});
  if (sample.size() <= block_vertices >> sample_rarity_bits) return boxes_.push_back(box);

  const Box spread = polygon::box_about(sample);
  const bool by_x = spread.x1 - spread.x0 > spread.y1 - spread.y0;
  const auto axis = by_x ? &Vertex::x : &Vertex::y;
  std::ranges::sort(sample, {}, axis);
  const auto middle = std::ranges::equal_range(sample, sample[sample.size() / 2].*axis, {}, axis);
  const std::size_t below =
      (middle.begin() != sample.begin() ? middle.begin() : middle.end()) - sample.begin();
  // An uneven share of the gap, since vertices crowd on the lines of a grid.
  const double low = sample[below - 1].*axis;
  const double high = sample[below].*axis;
  const double between = low + 0.618 * (high - low);
  const double split = between > low ? std::min(between, high) : high;

  Box lower = box;
  Box upper = box;
  (by_x ? lower.x1 : lower.y1) = (by_x ? upper.x0 : upper.y0) = split;
  divide(sample.first(below), lower);
  nodes_[node] = {axis, split, static_cast<std::uint32_t>(nodes_.size())};
  divide(sample.subspan(below), upper);
}

std::uint32_t BlockTree::block_of(const Vertex& p) const {
  const Node* node = nodes_.data();
  while (node->axis != nullptr) {
    node = p.*node->axis < node->split ? node + 1 : &nodes_[node->upper_or_block];
  }
  return node->upper_or_block;
}

}  // namespace transect::stream
