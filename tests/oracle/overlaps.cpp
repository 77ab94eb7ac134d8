#include "oracle/overlaps.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/rational.hpp"

namespace transect::oracle {
namespace {

using Edges = std::vector<Segment<double>>;

Edges edges_in(const PolygonView& polygons) {
  Edges edges;
  for (const test::RingSpan ring : test::rings_in(polygons)) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      edges.push_back({ring[i], ring[(i + 1) % ring.size()]});
    }
  }
  return edges;
}

bool boxes_are_apart(const Segment<double>& a, const Segment<double>& b) {
  const auto are_apart = [&](double Point<double>::* axis) {
    return std::max(a.start.*axis, a.end.*axis) < std::min(b.start.*axis, b.end.*axis) ||
           std::max(b.start.*axis, b.end.*axis) < std::min(a.start.*axis, a.end.*axis);
  };
  return are_apart(&Point<double>::x) || are_apart(&Point<double>::y);
}

/// The side of a point that is within `blur` of `p` on each axis, if there is a wide margin; or 0.
/// This spares most rationals, whose allocations are slow under a sanitizer.
int plain_side(const Segment<double>& edge, const Point<double>& p, double blur) {
  const Point<double> step{edge.end.x - edge.start.x, edge.end.y - edge.start.y};
  const double left = step.x * (p.y - edge.start.y);
  const double right = step.y * (p.x - edge.start.x);
  const double doubt =
      1e-9 * (std::abs(left) + std::abs(right)) + blur * (std::abs(step.x) + std::abs(step.y));
  return std::abs(left - right) <= doubt ? 0 : left > right ? 1 : -1;
}

int side_of_edge(const Segment<double>& edge, const Vector& p) {
  const Point<double> rough{p.x.get_d(), p.y.get_d()};
  const int side =
      plain_side(edge, rough, 0x1p-51 * std::max(std::abs(rough.x), std::abs(rough.y)));
  return side != 0 ? side : sgn(cross(exact(edge.end) - exact(edge.start), p - exact(edge.start)));
}

int side_of_edge(const Segment<double>& edge, const Point<double>& p) {
  const int side = plain_side(edge, p, 0);
  return side != 0 ? side : side_of_edge(edge, exact(p));
}

bool edges_meet(const Segment<double>& a, const Segment<double>& b) {
  return !boxes_are_apart(a, b) && side_of_edge(a, b.start) * side_of_edge(a, b.end) <= 0 &&
         side_of_edge(b, a.start) * side_of_edge(b, a.end) <= 0;
}

/// Counts the edges that pass above the point.
bool edges_hold(const Edges& edges, Fill fill, const Vector& p) {
  const double rough_x = p.x.get_d();
  const double slack = std::abs(rough_x) * 0x1p-51;
  int winding = 0;
  for (const Segment<double>& edge : edges) {
    const auto [left, right] = std::minmax(edge.start.x, edge.end.x);
    if (right < rough_x - slack || left > rough_x + slack || right < p.x || left > p.x) continue;
    const int side = side_of_edge(edge, p);
    const auto [low, high] = std::minmax(edge.start.y, edge.end.y);
    if (side == 0 && low <= p.y && p.y <= high) return true;
    const int heading = edge.start.x < edge.end.x ? 1 : -1;
    if (p.x < right && side == -heading) winding += heading;
  }
  return (fill == Fill::even_odd ? winding % 2 : winding) != 0;
}

Segment<double> box_of(const Edges& edges) {
  Segment<double> box{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const auto& [p, q] : edges) {
    box = {{std::min(box.start.x, p.x), std::min(box.start.y, p.y)},
           {std::max(box.end.x, p.x), std::max(box.end.y, p.y)}};
  }
  return box;
}

bool any_edge_meets(const Edges& edges, Fill fill, const Edges& others) {
  const Segment<double> box = box_of(edges);
  return std::ranges::any_of(others, [&](const Segment<double>& other) {
    return std::ranges::any_of(edges, [&](const auto& edge) { return edges_meet(edge, other); }) ||
           (!boxes_are_apart(box, {other.start, other.start}) &&
            edges_hold(edges, fill, exact(other.start)));
  });
}

Vector moved_by(const Vector& p, const Rational& share, const Vector& step) {
  return {p.x + share * step.x, p.y + share * step.y};
}

/// At least one within each angle between the edges that pass through a point.
std::vector<Vector> ways_out(const Edges& edges, const Point<double>& point) {
  std::vector<Vector> spokes{{1, 0}};
  for (const Segment<double>& edge : edges) {
    if (!edges_meet(edge, {point, point})) continue;
    for (const Point<double>& end : {edge.start, edge.end}) {
      if (!(end == point)) spokes.push_back(exact(end) - exact(point));
    }
  }
  std::vector<Vector> ways;
  for (const Vector& spoke : spokes) {
    ways.insert(ways.end(), {{-spoke.y, spoke.x}, {spoke.y, -spoke.x}});
    for (const Vector& other : spokes) {
      if (cross(spoke, other) > 0) ways.push_back(moved_by(spoke, 1, other));
    }
  }
  return ways;
}

/// The parameters at which edges meet a segment's line, with 0 and 1, in order.
std::vector<Rational> cuts_along(const Edges& edges, const Segment<double>& segment) {
  const Vector start = exact(segment.start);
  const Vector along = exact(segment.end) - start;
  std::vector<Rational> cuts{0, 1};
  for (const Segment<double>& edge : edges) {
    if (!edges_meet(edge, segment)) continue;
    const Vector step = exact(edge.end) - exact(edge.start);
    if (cross(along, step) != 0) {
      cuts.emplace_back(cross(exact(edge.start) - start, step) / cross(along, step));
    } else {
      const Rational t = dot(exact(edge.start) - start, along) / dot(along, along);
      if (t > 0 && t < 1) cuts.push_back(t);
    }
  }
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

}  // namespace

bool holds(const PolygonView& polygon, const Point<double>& point) {
  return edges_hold(edges_in(polygon), polygon.fill, exact(point));
}

bool overlap(const PolygonView& polygon, test::RingSpan line) {
  Edges edges;
  for (std::size_t i = 0; i < line.size(); ++i) {
    edges.push_back({line[i], line[std::min(i + 1, line.size() - 1)]});
  }
  return any_edge_meets(edges_in(polygon), polygon.fill, edges);
}

bool overlap(const PolygonView& polygon, const PolygonView& other) {
  return any_edge_meets(edges_in(polygon), polygon.fill, edges_in(other)) ||
         any_edge_meets(edges_in(other), other.fill, edges_in(polygon));
}

bool enters_union(const PolygonView& polygons, const Segment<double>& segment) {
  std::vector<Edges> each;
  for (std::size_t i = 0; i < polygons.size(); ++i)
    each.push_back(edges_in(test::slice(polygons, i)));
  const auto is_held_towards = [&](const Vector& p, const Vector& way) {
    // Far less than the distance from a crossing of such edges to another edge.
    const Vector beside = moved_by(p, Rational(0x1p-400), way);
    return std::ranges::any_of(
        each, [&](const Edges& edges) { return edges_hold(edges, polygons.fill, beside); });
  };
  const Vector start = exact(segment.start);
  if (segment.start == segment.end) {
    return std::ranges::all_of(ways_out(edges_in(polygons), segment.start),
                               [&](const Vector& way) { return is_held_towards(start, way); });
  }
  const Vector along = exact(segment.end) - start;
  const std::vector<Rational> cuts = cuts_along(edges_in(polygons), segment);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const Vector middle = moved_by(start, (cuts[i - 1] + cuts[i]) / 2, along);
    if (is_held_towards(middle, {-along.y, along.x}) &&
        is_held_towards(middle, {along.y, -along.x})) {
      return true;
    }
  }
  return false;
}

}  // namespace transect::oracle
