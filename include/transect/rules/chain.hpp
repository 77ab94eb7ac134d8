#pragma once

#include <cstdint>

#include "transect/rules/boxes.hpp"
#include "transect/rules/pair.hpp"
#include "transect/rules/tree.hpp"
#include "transect/rules/winding.hpp"

// Lines and rings go into a tree, and through one, as short chains of edges. A pair of chains is
// then a bounded piece of work, however large their shapes are.
namespace transect::rules {

/// Consecutive edges of a line or ring, from vertex `first` to vertex `last`.
struct Chain {
  static constexpr std::uint32_t usual_edges = 16;
  static constexpr std::uint32_t most_edges = 64;

  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t shape;
  /// It is all of a polygon, and so can tell what lies inside without a `LocationTree`.
  std::uint32_t is_polygon;
};

/// A chain with all that its rules read.
struct ChainView {
  const Point<double>* vertices;
  int edges;
  bool is_polygon;
  bool even_odd;
  Segment<double> box;

  [[nodiscard]] TRANSECT_RULE Segment<double> edge(int i) const {
    return {vertices[i], vertices[i + 1]};
  }

  /// For a chain that has no point in common with this one.
  [[nodiscard]] TRANSECT_RULE bool surrounds(const ChainView& other) const {
    if (!(is_polygon & (box.start.x < other.box.start.x) & (other.box.end.x < box.end.x) &
          (box.start.y < other.box.start.y) & (other.box.end.y < box.end.y))) {
      return false;
    }
    Enclosure sum;
    for (int i = 0; i < edges; ++i) sum.add_edge(vertices[i], vertices[i + 1], other.vertices[0]);
    return is_filled(sum.winding, even_odd);
  }

  /// Lists the edges whose boxes meet another, and returns their number.
  TRANSECT_RULE int edges_near(const Segment<double>& other, std::uint8_t* near) const {
    // Cohen and Sutherland's outcodes: an edge is apart if both ends are beyond the same side.
    const auto outcode = [&](const Point<double>& p) {
      return static_cast<int>(p.x < other.start.x) | static_cast<int>(p.x > other.end.x) << 1 |
             static_cast<int>(p.y < other.start.y) << 2 | static_cast<int>(p.y > other.end.y) << 3;
    };
    int count = 0;
    for (int i = 0, before = outcode(vertices[0]); i < edges; ++i) {
      const int after = outcode(vertices[i + 1]);
      near[count] = static_cast<std::uint8_t>(i);
      count += (before & after) == 0 ? 1 : 0;
      before = after;
    }
    return count;
  }
};

struct Chains {
  const Point<double>* vertices;
  const Chain* chains;
  const Segment<double>* boxes;
  bool even_odd;

  TRANSECT_RULE ChainView operator[](std::size_t i) const {
    const Chain chain = chains[i];
    return {vertices + chain.first, static_cast<int>(chain.last - chain.first),
            chain.is_polygon != 0, even_odd, boxes[i]};
  }
};

/// Whether a valid edge meets any of a block of others.
template <int Width>
TRANSECT_RULE bool meets_any(Segment<double> edge, const Block<double, Width>& others) {
  Word<double> crossed = 0;
  Word<double> open = 0;
  TRANSECT_LANES
  for (Word<double> lane = 0; lane < Width; ++lane) {
    Segment<double> other = others[static_cast<int>(lane)];
    Sides<double> side = sides<Effort::quick>(edge, other);
    crossed |= static_cast<Word<double>>(side.known & straddle_each_other(side));
    open |= static_cast<Word<double>>(!side.known) << lane;
  }
  if (crossed != 0) return true;
  for (int lane = 0; open != 0; ++lane, open >>= 1) {
    if ((open & 1) == 0 || !boxes_meet(rising(edge), rising(others[lane]))) continue;
    if (share_an_end(edge, others[lane]) || classify(edge, others[lane]) != Relation::disjoint) {
      return true;
    }
  }
  return false;
}

/// Whether two chains meet, or one is a polygon with the other inside. An edge is tested against
/// `Width` at a time.
template <int Width>
TRANSECT_RULE bool chains_overlap(const ChainView& a, const ChainView& b) {
  std::uint8_t of_a[Chain::most_edges];
  std::uint8_t of_b[Chain::most_edges];
  const int b_count = b.edges_near(a.box, of_b);
  const int a_count = b_count > 0 ? a.edges_near(b.box, of_a) : 0;
  for (int first = 0; first < b_count && a_count > 0; first += Width) {
    Block<double, Width> others;
    for (int lane = 0; lane < Width; ++lane) {
      others.set(lane, b.edge(of_b[lesser(first + lane, b_count - 1)]));
    }
    for (int i = 0; i < a_count; ++i) {
      if (meets_any(a.edge(of_a[i]), others)) return true;
    }
  }
  return a.surrounds(b) || b.surrounds(a);
}

/// Which boxes of a tree may meet a chain's convex hull: those that meet its box, and a strip about
/// it. Also a predicate like those of candidates.hpp.
class ChainProbe {
 public:
  std::uint32_t lowest_item = 0;

  ChainProbe() = default;
  /// The strip pays only for a chain whose box has a width and height of over `small` together.
  TRANSECT_RULE ChainProbe(const ChainView& chain, double small)
      : box_(chain.box), normal_{0, 0}, low_(0), high_(0) {
    const Point<double> size{box_.end.x - box_.start.x, box_.end.y - box_.start.y};
    if (size.x + size.y <= small) return;
    const Point<double> from = chain.vertices[0];
    double longest = 0;
    for (int i = 1; i <= chain.edges; ++i) {
      const Point<double> normal{from.y - chain.vertices[i].y, chain.vertices[i].x - from.x};
      const double length = std::fabs(normal.x) + std::fabs(normal.y);
      if (length > longest) normal_ = normal;
      longest = greater(longest, length);
    }
    low_ = high_ = height(from.x, from.y);
    for (int i = 1; i <= chain.edges; ++i) {
      low_ = lesser(low_, height(chain.vertices[i].x, chain.vertices[i].y));
      high_ = greater(high_, height(chain.vertices[i].x, chain.vertices[i].y));
    }
    // Each of two heights within the box has three roundings, and each bound one more.
    const double margin =
        16 * roundoff<double> * (std::fabs(normal_.x) * size.x + std::fabs(normal_.y) * size.y);
    low_ -= margin;
    high_ += margin;
  }

  [[nodiscard]] TRANSECT_RULE ChainProbe probe() const { return *this; }
  [[nodiscard]] TRANSECT_RULE Segment<double> box() const { return box_; }
  [[nodiscard]] static TRANSECT_RULE double end() { return 1; }

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE Approach<double> approach(const Segment<double>& lane) const {
    Point<double> low{greater(lane.start.x, box_.start.x), greater(lane.start.y, box_.start.y)};
    Point<double> high{lesser(lane.end.x, box_.end.x), lesser(lane.end.y, box_.end.y)};
    const double least = height(normal_.x > 0 ? low.x : high.x, normal_.y > 0 ? low.y : high.y);
    const double most = height(normal_.x > 0 ? high.x : low.x, normal_.y > 0 ? high.y : low.y);
    return {0, static_cast<bool>(boxes_meet(box_, lane) & (least <= high_) & (most >= low_))};
  }

 private:
  [[nodiscard]] TRANSECT_RULE double height(double x, double y) const {
    return normal_.x * (x - box_.start.x) + normal_.y * (y - box_.start.y);
  }

  Segment<double> box_;
  Point<double> normal_;
  double low_;
  double high_;
};

}  // namespace transect::rules
