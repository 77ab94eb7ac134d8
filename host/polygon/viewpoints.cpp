#include "polygon/viewpoints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "polygon/box_about.hpp"

namespace transect::polygon {
namespace {

Box box_of(const Vertex& p) { return {p.x, p.y, p.x, p.y}; }

bool overlap(const Box& a, const Box& b) {
  return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1);
}

/// Whether a box has a point on the line from a to b, or to its left.
bool reaches_left(const Vertex& a, const Vertex& b, const Box& box) {
  return orientation(a, b, Vertex{a.y < b.y ? box.x0 : box.x1, a.x < b.x ? box.y1 : box.y0}) >= 0;
}

Array<NumberedPoint> points_within(Path points, const Box& bounds) {
  Array<NumberedPoint> inside;
  inside.reserve(points.size());
  for (Index i = 0; i < std::ssize(points); ++i) {
    if (overlap(box_of(points[i]), bounds)) inside.push_back({points[i], i});
  }
  return inside;
}

Vertex unit(const Vertex& v) {
  const double length = std::sqrt(v.x * v.x + v.y * v.y);
  return {v.x / length, v.y / length};
}

/// The walls that are within a rounding of one point.
struct NearWalls {
  /// The most clockwise and counter-clockwise of their unit normals that face the point.
  Vertex first{};
  Vertex last{};
  bool any_bent = false;
  bool touched = false;   ///< The point is on one.
  bool enclosed = false;  ///< No way leads away from all of them.

  void add(const Vertex& normal) {
    if (first == Vertex{}) first = last = normal;
    const double before = orientation({}, normal, first);
    const double after = orientation({}, last, normal);
    if (before > 0) first = normal;
    if (after > 0) last = normal;
    // Within rounding, the normals span half a turn or more.
    enclosed |= (before > 0 && after > 0) ||
                normal.x * first.x + normal.y * first.y < 0x1p-40 - 1 ||
                normal.x * last.x + normal.y * last.y < 0x1p-40 - 1;
  }

  /// Noding may have bent a wall past the point. So the point moves away from all of them, by
  /// more than that.
  [[nodiscard]] std::optional<Vertex> clear_place(const Vertex& p, const Box& extent,
                                                  double margin) {
    if (touched) return std::nullopt;
    Vertex away{};
    if (any_bent) {
      if (p.x < extent.x0 + margin) add({1, 0});
      if (p.x > extent.x1 - margin) add({-1, 0});
      if (p.y < extent.y0 + margin) add({0, 1});
      if (p.y > extent.y1 - margin) add({0, -1});
      if (enclosed) return std::nullopt;
      away = unit({first.x + last.x, first.y + last.y});
    }
    return flushed({std::clamp(p.x + 2 * margin * away.x, extent.x0, extent.x1),
                    std::clamp(p.y + 2 * margin * away.y, extent.y0, extent.y1)});
  }
};

/// Whether the point of a wall's line that is nearest to p lies between its ends.
bool is_beside(const Segment<double>& wall, const Vertex& p) {
  const auto ahead = [&](const Vertex& from, const Vertex& to) {
    return (to.x - from.x) * (p.x - from.x) + (to.y - from.y) * (p.y - from.y) > 0;
  };
  return ahead(wall.start, wall.end) && ahead(wall.end, wall.start);
}

}  // namespace

bool meets(const Segment<double>& segment, const Box& box) {
  const auto& [a, b] = segment;
  return overlap(box_about(std::array{a, b}), box) && reaches_left(a, b, box) &&
         reaches_left(b, a, box);
}

Viewpoints::Viewpoints(const Workers& workers, Path points, const Box& bounds)
    : points_(points), tree_(points_within(points, bounds), &workers) {}

template <class Visit>
bool Viewpoints::any_near(const Segment<double>& wall, double reach, const Visit& visit) const {
  const auto near = [&](const Box& box) { return meets(wall, grown(box, reach)); };
  return tree_.any_of(
      near, [&](const NumberedPoint& entry) { return near(box_of(entry.point)) && visit(entry); });
}

Array<Segment<double>> Viewpoints::walls_near(WallSpan walls, double reach) const {
  Array<Segment<double>> near;
  for (const Segment<double>& wall : walls) {
    if (any_near(wall, reach, [](const NumberedPoint&) { return true; })) near.push_back(wall);
  }
  return near;
}

Array<Viewpoint> Viewpoints::placed_in(const WallMesh& mesh, WallSpan walls) const {
  Array<Viewpoint> placed(points_.size(), {});
  if (mesh.mesh().origin.empty()) return placed;
  const Box& extent = mesh.extent();
  // 16 to 32 ulps, where noding bends a wall by a few at most.
  const double margin = 0x1p-48 * std::max({-extent.x0, -extent.y0, extent.x1, extent.y1});

  Array<NearWalls> near(points_.size(), {});
  for (const Segment<double>& wall : walls) {
    any_near(wall, margin, [&](const NumberedPoint& entry) {
      NearWalls& found = near[entry.number];
      found.touched |= meets(wall, box_of(entry.point));
      if (is_beside(wall, entry.point)) {
        const bool on_left = orientation(wall.start, wall.end, entry.point) > 0;
        const auto [from, to] = on_left ? wall : Segment<double>{wall.end, wall.start};
        found.add(flushed(unit({from.y - to.y, to.x - from.x})));
        found.any_bent |= !mesh.is_whole(wall);
      }
      return false;
    });
  }
  Array<std::optional<Vertex>> eyes(points_.size(), std::nullopt);
  for (const auto& [point, number] : tree_.entries()) {
    eyes[number] = near[number].clear_place(point, extent, margin);
  }

  for (Index h = 0; h < mesh.mesh().half_edges(); h += 3) {
    const std::array corners{mesh.point(mesh.tail(h)), mesh.point(mesh.tail(h + 1)),
                             mesh.point(mesh.tail(h + 2))};
    const Box about = box_about(corners);
    const auto touches = [&](const Box& box) {
      return overlap(about, box) && reaches_left(corners[0], corners[1], box) &&
             reaches_left(corners[1], corners[2], box) && reaches_left(corners[2], corners[0], box);
    };
    // The tree holds the points as they were before they moved.
    const auto may_hold = [&](const Box& box) { return touches(grown(box, 4 * margin)); };
    std::ignore = tree_.any_of(may_hold, [&](const NumberedPoint& entry) {
      const std::optional<Vertex>& eye = eyes[entry.number];
      if (eye && touches(box_of(*eye))) placed[entry.number] = {*eye, h / 3};
      return false;
    });
    if (h % (3 << 12) == 0) check_interrupt();
  }
  return placed;
}

}  // namespace transect::polygon
