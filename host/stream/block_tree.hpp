#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polygon/rings.hpp"
#include "transect/box.hpp"

namespace transect::stream {

/// Divides the plane into rectangles that each hold few of a map's vertices: a k-d tree over a
/// sample of them. It depends only on the set of vertices, not on their order or repeats.
class BlockTree {
 public:
  /// About the most distinct vertices in a block.
  static constexpr std::size_t block_vertices = std::size_t{1} << 17;

  /// Appends those of some vertices that belong to the sample.
  static void add_sample(polygon::Path vertices, std::vector<polygon::Vertex>& sample);

  explicit BlockTree(std::vector<polygon::Vertex> sample);

  [[nodiscard]] std::size_t size() const { return boxes_.size(); }
  /// The outer ones are endless.
  [[nodiscard]] const Box& box(std::size_t block) const { return boxes_[block]; }
  [[nodiscard]] bool holds(std::size_t block, const polygon::Vertex& p) const {
    const Box& b = boxes_[block];
    return (b.x0 <= p.x) & (p.x < b.x1) & (b.y0 <= p.y) & (p.y < b.y1);
  }
  [[nodiscard]] std::uint32_t block_of(const polygon::Vertex& p) const;

 private:
  /// The lower child of an inner node comes right after it.
  struct Node {
    double polygon::Vertex::* axis;  ///< Null for a leaf.
    double split;
    std::uint32_t upper_or_block;
  };

  void divide(std::span<polygon::Vertex> sample, const Box& box);

  std::vector<Node> nodes_;
  std::vector<Box> boxes_;
};

}  // namespace transect::stream
