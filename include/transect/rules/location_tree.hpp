#pragma once

#include <cstdint>

#include "transect/box.hpp"
#include "transect/rules/winding.hpp"

// Point location among any polygons: a k-d tree whose leaves list the edges that touch their cell.
// All other edges of a polygon add the same to its winding number throughout the cell, once their
// rays are cut off at the cell's right side (Nehab and Hoppe, "Random-Access Rendering of General
// Vector Graphics"). So a point costs one leaf's edges, however many rings surround it.
namespace transect::rules {

/// Consecutive edges of one ring, from vertex `first` to vertex `last`.
struct EdgeRun {
  std::uint32_t first;
  std::uint32_t last;
};

/// Coordinates in which a cell reaches from -`half` to `half` on each axis, but for 4 roundings.
struct CellFrame {
  static constexpr int half = 1 << 14;

  Point<double> corner;
  Point<double> scale;

  /// The sum gives a cell of no width a scale, and is lost in any other width.
  explicit TRANSECT_RULE CellFrame(const Box& cell)
      : corner{cell.x0, cell.y0},
        scale{2 * half / (cell.x1 - cell.x0 + 0x1p-320),
              2 * half / (cell.y1 - cell.y0 + 0x1p-320)} {}

  [[nodiscard]] TRANSECT_RULE Point<double> place(const Point<double>& p) const {
    return {(p.x - corner.x) * scale.x - half, (p.y - corner.y) * scale.y - half};
  }
  /// For a point in the cell; off by little more than 1.
  [[nodiscard]] TRANSECT_RULE Point<int> whole_place(const Point<double>& p) const {
    return {static_cast<int>(place(p).x), static_cast<int>(place(p).y)};
  }
};

/// The places in a `CellFrame` whose `height` is within `low` and `high` times the `unit`.
struct Strip {
  static constexpr int longest_normal = 1 << 14;  ///< On each axis.
  static constexpr int unit = 1 << 15;

  std::int16_t normal_x;
  std::int16_t normal_y;
  std::int16_t low;
  std::int16_t high;

  template <class Number>
  [[nodiscard]] TRANSECT_RULE Number height(const Point<Number>& place) const {
    return normal_x * place.x + normal_y * place.y;
  }
};

/// The edges that one polygon has in a cell.
struct Border {
  Strip strip;  ///< It holds them with room for rounding, so most points need not read them.
  std::uint32_t polygon : 30;
  std::uint32_t holds_below : 1;  ///< The polygon holds the cell's points below the strip.
  std::uint32_t holds_above : 1;
  std::int32_t winding;     ///< What its other edges add to the winding number in the cell.
  std::uint32_t first_run;  ///< Its runs end where the next border's begin.

  /// These take a `whole_place`. If neither is true, the polygon holds the point.
  [[nodiscard]] TRANSECT_RULE bool rules_out(const Point<int>& place) const {
    const int height = strip.height(place);
    return ((height < strip.low * Strip::unit) & !holds_below) |
           ((height > strip.high * Strip::unit) & !holds_above);
  }
  [[nodiscard]] TRANSECT_RULE bool is_near(const Point<int>& place) const {
    const int height = strip.height(place);
    return (height >= strip.low * Strip::unit) & (height <= strip.high * Strip::unit);
  }
};

/// Leads to a `Split` on one of the axes, or to a `Leaf`.
struct CellLink {
  enum Kind : std::uint8_t { split_x, split_y, leaf };

  std::uint32_t bits;

  static TRANSECT_RULE CellLink to(Kind kind, std::uint32_t index) { return {index << 2 | kind}; }
  [[nodiscard]] TRANSECT_RULE Kind kind() const { return static_cast<Kind>(bits & 3); }
  [[nodiscard]] TRANSECT_RULE std::uint32_t index() const { return bits >> 2; }
};

/// Cells are closed, so both halves hold the line between them.
struct Split {
  double at;
  CellLink halves[2];
};

inline constexpr std::uint32_t no_polygon = ~std::uint32_t{0};
inline constexpr std::uint32_t no_cover = ~std::uint32_t{0};

/// A polygon that holds a whole cell. All leaves within the cell share the rest of its list.
struct Cover {
  std::uint32_t polygon;
  std::uint32_t next;
};

struct Leaf {
  Box cell;
  std::uint32_t first_border;  ///< Borders are in the order of their polygons.
  std::uint32_t last_border;
  std::uint32_t cover;         ///< The head of its list, or `no_cover`.
  std::uint32_t lowest_cover;  ///< The lowest polygon in that list, or `no_polygon`.
};

/// No less than the distance from a valid coordinate to the next.
TRANSECT_RULE double spacing_at(double coordinate) {
  return 2 * roundoff<double> * std::fabs(coordinate) + 1 / exact_range_limit<double>;
}

/// A point that a `LocationTree` can locate. Another kind needs the same members, and its `point`
/// may be rounded, as long as no valid coordinate lies between that and the true one.
struct PlainPoint {
  Point<double> point;

  /// Either answer will do for a point on the line.
  [[nodiscard]] TRANSECT_RULE bool is_beyond(CellLink::Kind axis, double at) const {
    return (axis == CellLink::split_x ? point.x : point.y) > at;
  }
  [[nodiscard]] TRANSECT_RULE bool is_within(const Box& box) const {
    return (box.x0 <= point.x) & (point.x <= box.x1) & (box.y0 <= point.y) & (point.y <= box.y1);
  }
  /// In the order of a sweep.
  [[nodiscard]] TRANSECT_RULE bool is_after(const Point<double>& vertex) const {
    return sweeps_before(vertex, point);
  }
  TRANSECT_RULE void add_edge(Enclosure& sum, const Point<double>& from,
                              const Point<double>& to) const {
    sum.add_edge(from, to, point);
  }
};

/// What a path from one vertex to another would add to the winding number about a point if it
/// followed the vertical at `right` wherever it is beyond that, less what its ends make of that.
template <class Located>
TRANSECT_RULE int winding_beyond(double right, const Point<double>& from, const Point<double>& to,
                                 const Located& point) {
  return static_cast<int>((to.x > right) & !point.is_after(to)) -
         static_cast<int>((from.x > right) & !point.is_after(from));
}

struct LocationTree {
  const Point<double>* vertices;  ///< Each ring ends with its first vertex.
  const Split* splits;
  const Leaf* leaves;  ///< The first is empty, and stands for all that is outside the bounds.
  const Border* borders;
  const EdgeRun* runs;
  const Cover* covers;
  Box bounds;
  CellLink root;
  bool even_odd;

  template <class Located>
  [[nodiscard]] TRANSECT_RULE CellLink start(const Located& point) const {
    return point.is_within(bounds) ? root : CellLink::to(CellLink::leaf, 0);
  }

  /// One step down from a split.
  template <class Located>
  [[nodiscard]] TRANSECT_RULE CellLink below(CellLink link, const Located& point) const {
    const Split& split = splits[link.index()];
    return split.halves[point.is_beyond(link.kind(), split.at) ? 1 : 0];
  }

  template <class Located>
  [[nodiscard]] TRANSECT_RULE const Leaf& leaf_of(const Located& point) const {
    CellLink link = start(point);
    while (link.kind() != CellLink::leaf) link = below(link, point);
    return leaves[link.index()];
  }

  /// The first border of a leaf from `first` on that may hold a point at a `whole_place`.
  [[nodiscard]] TRANSECT_RULE std::uint32_t next_border(const Leaf& leaf, std::uint32_t first,
                                                        const Point<int>& place) const {
    while (first < leaf.last_border && borders[first].rules_out(place)) ++first;
    return first;
  }

  /// Whether the polygon of such a border holds the point.
  template <class Located>
  [[nodiscard]] TRANSECT_RULE bool holds(const Leaf& leaf, std::uint32_t border,
                                         const Located& point, const Point<int>& place) const {
    if (!borders[border].is_near(place)) return true;
    const double level = point.point.y;
    Enclosure sum{borders[border].winding};
    for (std::uint32_t i = borders[border].first_run; i < borders[border + 1].first_run; ++i) {
      const Point<double>* at = vertices + runs[i].first;
      const Point<double>* const last = vertices + runs[i].last;
      sum.winding -= winding_beyond(leaf.cell.x1, *at, *last, point);
      for (; at < last; ++at) {
        // Edges wholly below or above the point add nothing.
        if (at->y < level) {
          while (at < last && at[1].y < level) ++at;
        } else if (at->y > level) {
          while (at < last && at[1].y > level) ++at;
        }
        if (at == last) break;
        point.add_edge(sum, at[0], at[1]);
      }
    }
    return sum.on_ring || is_filled(sum.winding, even_odd);
  }

  /// Whether any polygon holds a point.
  template <class Located>
  [[nodiscard]] TRANSECT_RULE bool covers_point(const Located& point) const {
    const Leaf& leaf = leaf_of(point);
    if (leaf.cover != no_cover) return true;
    if (leaf.first_border == leaf.last_border) return false;
    const Point<int> place = CellFrame(leaf.cell).whole_place(point.point);
    for (std::uint32_t border = leaf.first_border;; ++border) {
      border = next_border(leaf, border, place);
      if (border == leaf.last_border) return false;
      if (holds(leaf, border, point, place)) return true;
    }
  }
};

}  // namespace transect::rules
