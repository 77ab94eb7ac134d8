#include "oracle/segments.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>

#include "oracle/rational.hpp"

namespace transect::oracle {
namespace {

using oracle::exact;

bool within_unit(const Rational& t) { return t >= 0 && t <= 1; }
bool is_end(const Rational& t) { return t == 0 || t == 1; }
Parameter rounded(const Rational& t) { return {t.get_d(), is_end(t), within_unit(t)}; }

struct ExactSegment {
  Vector start;
  Vector end;
  Vector direction = end - start;

  [[nodiscard]] int side_of(const Vector& p) const { return sgn(cross(direction, p - start)); }

  [[nodiscard]] Vector at(const Rational& t) const {
    return {start.x + t * direction.x, start.y + t * direction.y};
  }

  /// The parameter of a point, if the segment holds it.
  [[nodiscard]] std::optional<Rational> find(const Vector& p) const {
    Rational t = start == end ? Rational(0) : dot(p - start, direction) / dot(direction, direction);
    if (within_unit(t) && at(t) == p) return t;
    return std::nullopt;
  }
};

template <class T>
ExactSegment exact(const Segment<T>& segment) {
  return {exact(segment.start), exact(segment.end)};
}

struct Meeting {
  Rational lambda;
  Rational mu;
};

/// Nothing for parallel lines and for points.
std::optional<Meeting> meeting_of_lines(const ExactSegment& ab, const ExactSegment& cd) {
  const Rational determinant = cross(ab.direction, cd.direction);
  if (determinant == 0) return std::nullopt;
  const Vector ac = cd.start - ab.start;
  return Meeting{cross(ac, cd.direction) / determinant, cross(ac, ab.direction) / determinant};
}

/// Common points, among them the first and the last, in order along AB.
std::vector<Meeting> common_points(const ExactSegment& ab, const ExactSegment& cd) {
  std::vector<Meeting> points;
  if (const auto meeting = meeting_of_lines(ab, cd)) {
    if (within_unit(meeting->lambda) && within_unit(meeting->mu)) points.push_back(*meeting);
    return points;
  }
  for (const Vector* end : {&ab.start, &ab.end, &cd.start, &cd.end}) {
    const auto lambda = ab.find(*end);
    const auto mu = cd.find(*end);
    if (lambda && mu) points.push_back({*lambda, *mu});
  }
  std::ranges::sort(points, [](const auto& p, const auto& q) { return p.lambda < q.lambda; });
  return points;
}

Place place_of(const Rational& t) {
  if (t == 0) return Place::start;
  if (t == 1) return Place::end;
  if (t < 0) return Place::before;
  return t < 1 ? Place::inside : Place::after;
}

Relation relation_of(const Meeting& first, const Meeting& last) {
  if (first.lambda != last.lambda) return Relation::overlap;
  if (is_end(first.lambda) && is_end(first.mu)) return Relation::shared_end;
  return is_end(first.lambda) || is_end(first.mu) ? Relation::t_junction : Relation::cross;
}

PairAnswer intersect_exactly(const ExactSegment& ab, const ExactSegment& cd) {
  PairAnswer answer{.relation = Relation::disjoint};
  if (const auto meeting = meeting_of_lines(ab, cd)) {
    answer.lambda = rounded(meeting->lambda);
    answer.mu = rounded(meeting->mu);
    answer.on_ab = place_of(meeting->lambda);
    answer.on_cd = place_of(meeting->mu);
  }
  if (const std::vector<Meeting> points = common_points(ab, cd); !points.empty()) {
    answer.relation = relation_of(points.front(), points.back());
    answer.lambda = rounded(points.front().lambda);
    answer.mu = rounded(points.front().mu);
    answer.lambda_last = rounded(points.back().lambda);
  }
  return answer;
}

/// The clipped part runs between the extremes of the ends that are inside and the points shared
/// with the boundary.
ClipAnswer clip_exactly(const ExactSegment& segment, const std::vector<ExactSegment>& edges) {
  Rational twice_area = 0;
  for (const ExactSegment& edge : edges) twice_area += cross(edge.start, edge.end);
  const int outer_side = -sgn(twice_area);

  std::vector<Rational> held;
  std::vector<std::int32_t> facing_start;
  std::vector<std::int32_t> facing_end;
  for (std::int32_t j = 0; j < std::ssize(edges); ++j) {
    const int start_side = edges[j].side_of(segment.start);
    const int end_side = edges[j].side_of(segment.end);
    if (start_side == outer_side) facing_start.push_back(j);
    if (end_side == outer_side) facing_end.push_back(j);
    if (start_side * end_side > 0) continue;
    for (const Meeting& point : common_points(segment, edges[j])) held.push_back(point.lambda);
  }
  if (facing_start.empty()) held.emplace_back(0);
  if (facing_end.empty()) held.push_back(*segment.find(segment.end));
  if (held.empty()) return {.status = ClipStatus::miss};

  const auto first_holding = [&](const std::vector<std::int32_t>& numbers, const Rational& t) {
    const Vector point = segment.at(t);
    for (const std::int32_t j : numbers) {
      if (edges[j].find(point)) return j;
    }
    return -1;
  };
  const auto [enter, exit] = std::minmax_element(held.begin(), held.end());
  return {ClipStatus::hit, rounded(*enter), rounded(*exit), first_holding(facing_start, *enter),
          first_holding(facing_end, *exit)};
}

template <class T>
bool has_valid_ends(const Segment<T>& segment) {
  return is_valid(segment.start) && is_valid(segment.end);
}

}  // namespace

template <class T>
bool is_valid(Point<T> p) {
  const auto valid = [](double value) {
    if (std::is_same_v<T, float>) return std::isfinite(value);
    return value == 0 || (std::abs(value) >= 0x1p-200 && std::abs(value) <= 0x1p200);
  };
  return valid(p.x) && valid(p.y);
}

template <class T>
int orientation(Point<T> a, Point<T> b, Point<T> c) {
  return exact(Segment<T>{a, b}).side_of(exact(c));
}

template <class T>
PairAnswer intersect(const Segment<T>& ab, const Segment<T>& cd) {
  if (!has_valid_ends(ab) || !has_valid_ends(cd)) return {};
  return intersect_exactly(exact(ab), exact(cd));
}

template <class T>
ClipAnswer clip(const Segment<T>& segment, const std::vector<Point<T>>& convex_ring) {
  if (!has_valid_ends(segment)) return {};
  std::vector<ExactSegment> edges;
  edges.reserve(convex_ring.size());
  for (std::size_t j = 0; j < convex_ring.size(); ++j) {
    edges.push_back(exact(Segment<T>{convex_ring[j], convex_ring[(j + 1) % convex_ring.size()]}));
  }
  return clip_exactly(exact(segment), edges);
}

template <class T>
RayAnswer raycast(const Segment<T>& ray, const std::vector<Segment<T>>& walls, T start,
                  std::int32_t ignore) {
  const ExactSegment ab = exact(ray);
  const Rational from = static_cast<double>(start);
  RayAnswer answer;
  Rational nearest = 2;
  for (std::int32_t i = 0; i < std::ssize(walls); ++i) {
    if (i == ignore) continue;
    const ExactSegment wall = exact(walls[i]);
    const std::vector<Meeting> points = common_points(ab, wall);
    if (points.empty() || points.back().lambda < from) continue;
    const Rational t = std::max(points.front().lambda, from);
    if (t >= nearest) continue;
    nearest = t;
    answer = {rounded(t), i, static_cast<Side>(sgn(cross(ab.direction, wall.direction)))};
  }
  return answer;
}

std::optional<int> winding_number(const std::vector<Point<double>>& ring, Point<double> point) {
  int winding = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Segment<double> edge{ring[i], ring[(i + 1) % ring.size()]};
    const auto [left, right] = std::minmax(edge.start.x, edge.end.x);
    if (point.x < left || point.x > right) continue;
    if (exact(edge).find(exact(point))) return std::nullopt;
    // Edges above the point count, by whether they run left or right.
    const int heading = edge.start.x > edge.end.x ? 1 : -1;
    if (point.x < right && exact(edge).side_of(exact(point)) == heading) winding += heading;
  }
  return winding;
}

template RayAnswer raycast(const Segment<float>&, const std::vector<Segment<float>>&, float,
                           std::int32_t);
template RayAnswer raycast(const Segment<double>&, const std::vector<Segment<double>>&, double,
                           std::int32_t);
template bool is_valid(Point<float>);
template bool is_valid(Point<double>);
template int orientation(Point<float>, Point<float>, Point<float>);
template int orientation(Point<double>, Point<double>, Point<double>);
template PairAnswer intersect(const Segment<float>&, const Segment<float>&);
template PairAnswer intersect(const Segment<double>&, const Segment<double>&);
template ClipAnswer clip(const Segment<float>&, const std::vector<Point<float>>&);
template ClipAnswer clip(const Segment<double>&, const std::vector<Point<double>>&);

}  // namespace transect::oracle
