#include "polygon/edge_tree.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "polygon/widest.hpp"

namespace transect::polygon {
namespace {

using Floats [[gnu::vector_size(16)]] = float;
using Sides = std::array<float, EdgeTree::width>;
using Bits [[gnu::vector_size(16)]] = std::int32_t;

constexpr float no_side = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();

// These two pass over a second argument that is NaN.
constexpr auto lesser = [](auto a, auto b) { return b < a ? b : a; };
constexpr auto greater = [](auto a, auto b) { return b > a ? b : a; };

Floats half_of(const Sides& sides, std::size_t half) {
  Floats four;
  std::memcpy(&four, &sides[4 * half], sizeof four);
  return four;
}

void set_half(Sides& sides, std::size_t half, Floats four) {
  std::memcpy(&sides[4 * half], &four, sizeof four);
}

template <class Pick>
float extreme_of(const Sides& sides, float start, const Pick& pick) {
  const auto four = pick(pick(start + Floats{}, half_of(sides, 0)), half_of(sides, 1));
  const auto two = pick(four, __builtin_shufflevector(four, four, 2, 3, 0, 1));
  return pick(two[0], two[1]);
}

/// Bit 8 i + j says whether box i of one node meets box j of the other.
template <class Node>
std::uint64_t all_overlaps(const Node& a, const Node& b) {
  using Words [[gnu::vector_size(32)]] = std::uint32_t;
  using Bytes [[gnu::vector_size(8)]] = std::uint8_t;
  std::array<std::uint32_t, 8> rows{};
  // The outer loop is the one to vectorise.
#pragma GCC unroll 1
  for (int i = 0; i < 8; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < 8; ++j) {
      const bool meet =
          (a.x0[i] <= b.x1[j]) & (a.x1[i] >= b.x0[j]) & (a.y0[i] <= b.y1[j]) & (a.y1[i] >= b.y0[j]);
      rows[i] |= meet ? 1U << j : 0;
    }
  }
  Words words;
  std::memcpy(&words, &rows, sizeof words);
  return std::bit_cast<std::uint64_t>(__builtin_convertvector(words, Bytes));
}

/// For edges from left to right that pass one vertical line, and meet at most at their ends.
bool is_above(const Segment<double>& a, const Segment<double>& b) {
  const auto side = [](const Segment<double>& earlier, const Segment<double>& later) {
    const double start = orientation(earlier.start, earlier.end, later.start);
    return start != 0 ? start : orientation(earlier.start, earlier.end, later.end);
  };
  return a.start.x >= b.start.x ? side(b, a) > 0 : side(a, b) < 0;
}

}  // namespace

// Subtracting and rounding never change the order of two numbers, so boxes that meet still do.
EdgeTree::RoundedBox EdgeTree::rounded(const Box& box) const {
  const Vertex& origin = coords_[0];
  return {static_cast<float>(box.x0 - origin.x), static_cast<float>(box.y0 - origin.y),
          static_cast<float>(box.x1 - origin.x), static_cast<float>(box.y1 - origin.y)};
}

inline void EdgeTree::fill_leaf(Index leaf) {
  using Pair [[gnu::vector_size(8)]] = float;
  const Lanes origin = lanes_of(coords_[0]);
  const auto point = [&, last = coords_.size() - 1](std::size_t i) {
    return __builtin_convertvector(lanes_of(coords_[std::min(i, last)]) - origin, Pair);
  };
  Node& boxes = nodes_[leaf];
  for (int half = 0; half < 2; ++half) {
    const std::size_t first = std::size_t{width} * leaf + (half == 0 ? 0 : 4);
    const Floats low = __builtin_shufflevector(point(first), point(first + 1), 0, 1, 2, 3);
    const Floats high = __builtin_shufflevector(point(first + 2), point(first + 3), 0, 1, 2, 3);
    const Floats next = __builtin_shufflevector(point(first + 4), Pair{}, 0, 1, 2, 3);
    const Floats x = __builtin_shufflevector(low, high, 0, 2, 4, 6);
    const Floats y = __builtin_shufflevector(low, high, 1, 3, 5, 7);
    const Floats end_x = __builtin_shufflevector(x, next, 1, 2, 3, 4);
    const Floats end_y = __builtin_shufflevector(y, next, 1, 2, 3, 5);
    set_half(boxes.x0, half, lesser(x, end_x));
    set_half(boxes.y0, half, lesser(y, end_y));
    set_half(boxes.x1, half, greater(x, end_x));
    set_half(boxes.y1, half, greater(y, end_y));
  }
}

inline void EdgeTree::fill_parent(int level, Index parent) {
  Node& boxes = nodes_[starts_[level] + parent];
  for (Sides* sides : {&boxes.x0, &boxes.y0, &boxes.x1, &boxes.y1}) sides->fill(no_side);
  const Index children = std::min(width, starts_[level] - starts_[level - 1] - width * parent);
  for (Index i = 0; i < children; ++i) {
    const Node& child = node(level - 1, width * parent + i);
    boxes.x0[i] = extreme_of(child.x0, endless, lesser);
    boxes.y0[i] = extreme_of(child.y0, endless, lesser);
    boxes.x1[i] = extreme_of(child.x1, -endless, greater);
    boxes.y1[i] = extreme_of(child.y1, -endless, greater);
  }
}

void EdgeTree::build(const RingList& rings, const Workers* workers) {
  constexpr std::size_t parents_per_task = 256;
  coords_ = rings.coords;
  watched_.clear();
  levels_ = 0;
  for (auto count = static_cast<Index>(coords_.size()); levels_ == 0 || count > 1; ++levels_) {
    count = (count + width - 1) / width;
    starts_[levels_ + 1] = starts_[levels_] + count;
  }
  nodes_.resize(starts_[levels_]);
  const auto erase_box = [&](std::int64_t edge) {
    Node& leaf = nodes_[edge / width];
    for (auto* side : {&leaf.x0, &leaf.y0, &leaf.x1, &leaf.y1}) {
      (*side)[edge % width] = no_side;
    }
  };
  // Leaves are filled together with their parents, while they are in the cache.
  const auto fill = [&](std::size_t first, std::size_t last) {
    const std::int64_t* ring_end =
        std::ranges::upper_bound(rings.offsets, static_cast<std::int64_t>(first) * width * width);
    for (auto parent = static_cast<Index>(first); parent < static_cast<Index>(last); ++parent) {
      const Index end = std::min(width * (parent + 1), starts_[1]);
      for (Index leaf = width * parent; leaf < end; ++leaf) fill_leaf(leaf);
      const Index edges = width * end;
      for (; ring_end != rings.offsets.end() && *ring_end <= edges; ++ring_end) {
        erase_box(*ring_end - 1);
      }
      for (std::int64_t edge = std::ssize(coords_); edge < edges; ++edge) erase_box(edge);
      if (levels_ > 1) fill_parent(1, parent);
    }
  };
  share_out(workers, (starts_[1] + width - 1) / width, parents_per_task, fill);
  for (int level = 2; level < levels_; ++level) {
    for (Index i = 0; i < starts_[level + 1] - starts_[level]; ++i) fill_parent(level, i);
  }
}

void EdgeTree::watch_only(std::span<const Index> edges) {
  watched_.assign(nodes_.size(), 0);
  for (Index item : edges) {
    for (int level = 0; level < levels_; ++level, item /= width) {
      std::uint8_t& bits = watched_[starts_[level] + item / width];
      if (std::exchange(bits, bits | 1 << (item % width)) != 0) break;
    }
  }
}

unsigned EdgeTree::overlapping(const Node& node, const RoundedBox& box) {
  const auto half = [&](int i) {
    return (half_of(node.x0, i) <= box.x1) & (half_of(node.x1, i) >= box.x0) &
           (half_of(node.y0, i) <= box.y1) & (half_of(node.y1, i) >= box.y0);
  };
  Bits bits = (half(0) & Bits{1, 2, 4, 8}) | (half(1) & Bits{16, 32, 64, 128});
  bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return bits[0] | bits[1];
}

bool EdgeTree::may_meet(int level, Index i, const RoundedBox& box) const {
  for (unsigned left = overlapping(node(level, i), box); left != 0; left &= left - 1) {
    if (level == 0 || may_meet(level - 1, width * i + std::countr_zero(left), box)) return true;
  }
  return false;
}

std::uint64_t EdgeTree::overlapping_pairs(const NodePair& pair) const {
  constexpr std::uint64_t each_row = 0x0101010101010101;
  constexpr std::uint64_t j_from_i = 0x80c0e0f0f8fcfeff;
  constexpr std::uint64_t j_from_i_plus_2 = 0x000080c0e0f0f8fc;
  constexpr std::uint64_t last_with_first = std::uint64_t{1} << 56;
  std::uint64_t pairs = 0;
  with_widest_instructions([&, a = &node(pair.level, pair.a), b = &node(pair.level, pair.b)] {
    pairs = all_overlaps(*a, *b);
  });
  const std::uint64_t within_one = pair.level == 0 ? j_from_i_plus_2 : j_from_i;
  pairs &= pair.a == pair.b ? within_one : ~std::uint64_t{0};
  pairs &= (pair.level == 0) & (pair.a + 1 == pair.b) ? ~last_with_first : ~std::uint64_t{0};
  if (watched_.empty()) return pairs;
  // Copies the byte to each row, keeps bit i of row i, and lets that carry into the row's top bit.
  const std::uint64_t diagonal =
      watched_[starts_[pair.level] + pair.a] * each_row & 0x8040201008040201;
  const std::uint64_t rows = ((diagonal + 0x7f * each_row) >> 7 & each_row) * 0xff;
  return pairs & (rows | watched_[starts_[pair.level] + pair.b] * each_row);
}

struct EdgeTree::Ray {
  Vertex point;
  Vertex towards;
  RoundedBox reach;  ///< From the lower end of the best edge so far, up to the point.
  Index best = none;
  Segment<double> best_edge{};
  std::int64_t steps = 0;
};

void EdgeTree::descend(int level, Index i, Ray& ray) const {
  const Node& boxes = node(level, i);
  const auto top = [&](int child) { return boxes.y1[child]; };
  for (unsigned left = overlapping(boxes, ray.reach); left != 0; ++ray.steps) {
    int highest = std::countr_zero(left);
    for (unsigned rest = left & (left - 1); rest != 0; rest &= rest - 1) {
      if (top(std::countr_zero(rest)) > top(highest)) highest = std::countr_zero(rest);
    }
    if (top(highest) < ray.reach.y0) return;
    left ^= 1U << highest;
    const Index child = width * i + highest;
    if (level > 0) {
      descend(level - 1, child, ray);
      continue;
    }
    Segment<double> edge{coords_[child], coords_[child + 1]};
    if (edge.start.x > edge.end.x) std::swap(edge.start, edge.end);
    const double x = ray.point.x;
    const bool passes = ray.towards.x < x ? edge.start.x < x && x <= edge.end.x
                                          : edge.start.x <= x && x < edge.end.x;
    if (!passes) continue;
    double side = orientation(edge.start, edge.end, ray.point);
    if (side == 0) side = orientation(edge.start, edge.end, ray.towards);
    if (side <= 0 || (ray.best != none && !is_above(edge, ray.best_edge))) continue;
    ray.best = child;
    ray.best_edge = edge;
    ray.reach.y0 = std::max(ray.reach.y0, boxes.y0[highest]);
  }
}

Index EdgeTree::edge_below(const Vertex& point, const Vertex& towards, std::int64_t& budget) const {
  Ray ray{point, towards, rounded({point.x, -rules::endless<double>, point.x, point.y})};
  descend(levels_ - 1, 0, ray);
  budget -= ray.steps;
  return ray.best;
}

}  // namespace transect::polygon
