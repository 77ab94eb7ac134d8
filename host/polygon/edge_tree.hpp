#pragma once

#include <array>
#include <bit>

#include "polygon/rings.hpp"
#include "polygon/share_out.hpp"
#include "transect/box.hpp"

namespace transect::polygon {

/// A hierarchy of bounding boxes over the edges of closed rings, in the order in which they are
/// stored, so that building it needs no sort. Edge i runs from coordinate i to i + 1. A node of
/// level 0 holds 8 edges, and one above it 8 nodes. Boxes are float32, and only ever pass too much.
class EdgeTree {
 public:
  static constexpr Index width = 8;

  /// Two nodes of one level, or one twice, with `a <= b`.
  struct NodePair {
    int level;
    Index a;
    Index b;
  };

  /// The rings are not empty, and must outlast the tree's use.
  void build(const RingList& rings, const Workers* workers);
  /// Limits `for_each_pair` to the pairs with one of these edges.
  void watch_only(std::span<const Index> edges);

  [[nodiscard]] NodePair root() const { return {levels_ - 1, 0, 0}; }

  /// Calls `visit(i, j)`, with i < j, for what lies in the nodes of level `lowest` and has
  /// overlapping boxes: edges that do not follow one another, or else nodes, also with i = j. Each
  /// pair uses up one of `budget`, and the search ends when that is negative.
  template <class Visit>
  void for_each_pair(const NodePair& pair, int lowest, std::int64_t& budget,
                     const Visit& visit) const {
    for (auto pairs = overlapping_pairs(pair); pairs != 0 && --budget >= 0; pairs &= pairs - 1) {
      const int bit = std::countr_zero(pairs);
      const Index i = width * pair.a + bit / width;
      const Index j = width * pair.b + bit % width;
      if (pair.level == lowest) {
        visit(i, j);
      } else {
        for_each_pair({pair.level - 1, i, j}, lowest, budget, visit);
      }
    }
  }

  /// In the order of the coordinates, calls `near(edge)` for each edge whose box may meet `box`,
  /// and `far(first, last)` for the runs between them. A run lies in one box that misses `box`.
  template <class Near, class Far>
  void split_by(const Box& box, const Near& near, const Far& far) const {
    split_node(levels_ - 1, 0, rounded(box), near, far);
  }

  /// False only if no edge meets the box.
  [[nodiscard]] bool may_meet(const Box& box) const {
    return may_meet(levels_ - 1, 0, rounded(box));
  }

  /// The first edge that a ray meets on its way down from just beside `point`, in the direction of
  /// `towards`, or `none`. Edges meet only at their ends, and none runs from there that way.
  [[nodiscard]] Index edge_below(const Vertex& point, const Vertex& towards,
                                 std::int64_t& budget) const;

 private:
  /// Sides that are NaN make a box that meets nothing.
  struct Node {
    std::array<float, width> x0, y0, x1, y1;
  };
  struct RoundedBox {
    float x0, y0, x1, y1;
  };
  struct Ray;

  [[nodiscard]] const Node& node(int level, Index i) const { return nodes_[starts_[level] + i]; }
  [[nodiscard]] RoundedBox rounded(const Box& box) const;
  [[nodiscard]] std::uint64_t overlapping_pairs(const NodePair& pair) const;
  [[nodiscard]] static unsigned overlapping(const Node& node, const RoundedBox& box);
  [[nodiscard]] bool may_meet(int level, Index i, const RoundedBox& box) const;
  void fill_leaf(Index leaf);
  void fill_parent(int level, Index parent);
  void descend(int level, Index i, Ray& ray) const;

  template <class Near, class Far>
  void split_node(int level, Index i, const RoundedBox& box, const Near& near,
                  const Far& far) const {
    const unsigned meeting = overlapping(node(level, i), box);
    const std::int64_t span = std::int64_t{1} << (3 * level);
    for (Index child = width * i; child < width * (i + 1); ++child) {
      if (child * span >= std::ssize(coords_)) return;
      if ((meeting >> (child % width) & 1) == 0) {
        far(static_cast<Index>(child * span),
            static_cast<Index>(std::min((child + 1) * span, std::ssize(coords_))));
      } else if (level == 0) {
        near(child);
      } else {
        split_node(level - 1, child, box, near, far);
      }
    }
  }

  Path coords_;
  Array<Node> nodes_;
  Array<std::uint8_t> watched_;     ///< By node, a bit for each child; or empty for all.
  std::array<Index, 12> starts_{};  ///< By level. 8^10 is past the limit on vertices.
  int levels_ = 0;
};

}  // namespace transect::polygon
