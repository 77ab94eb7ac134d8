#include "bake/soft_corners.hpp"

#include <array>
#include <optional>
#include <vector>

#include "bake/vectors.hpp"

namespace transect::sprite {
namespace {

/// Along the outline from a corner, in pixels: where its rounding ends, and how much of the side
/// beyond that must be straight. A blurred edge needs the first, and a short side the last.
struct Reach {
  double rounding;
  double side;
};
constexpr Reach reaches[] = {{3, 6}, {1.5, 6}, {1.5, 3}};

/// An antialiased straight edge wavers by up to 0.09 pixel when it is traced.
constexpr double most_waver = 0.1;
/// Of the turn at a corner: 45°. An arc that turns so fast is not straight enough for a side.
constexpr double greatest_cosine = 0.7;

struct Line {
  Vertex point;
  Vertex direction;  ///< Of unit length.
};

class CornerFinder {
 public:
  CornerFinder(polygon::Path ring, const Mask& mask) : ring_(ring), mask_(mask) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      lengths_.push_back(length(ring[next(i, 1)] - ring[i]));
    }
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vertex middle = 0.5 * (point_along(i, -2) + point_along(i, 2));
      bends_.push_back(length(middle - ring[i]));
    }
  }

  /// The corner near a vertex, and how far its rounding reaches.
  [[nodiscard]] std::optional<std::pair<Vertex, double>> corner_at(std::size_t i) const {
    if (bends_[i] < 0.3) return std::nullopt;
    bool bends_most = true;
    for_vertices_near(i, 3, [&](std::size_t k) {
      bends_most &= std::pair(bends_[k], k) <= std::pair(bends_[i], i);
    });
    if (!bends_most) return std::nullopt;
    for (const Reach& reach : reaches) {
      const std::optional<Line> back = side_of(i, -1, reach);
      const std::optional<Line> on = back ? side_of(i, 1, reach) : std::nullopt;
      if (!back || !on || std::fabs(dot(back->direction, on->direction)) > 0.95 ||
          -dot(back->direction, on->direction) > greatest_cosine) {
        continue;
      }
      const double sine = cross(back->direction, on->direction);
      const Vertex corner =
          back->point + cross(on->point - back->point, on->direction) / sine * back->direction;
      // A blurred corner leaves some of its shade at the tip. One that was drawn round does not.
      if (length(corner - ring_[i]) <= reach.rounding &&
          std::fabs(mask_.value_at(corner) - Mask::level) < 0.8 * Mask::level) {
        return std::pair(corner, reach.rounding);
      }
    }
    return std::nullopt;
  }

  template <class Visit>
  void for_vertices_near(std::size_t i, double distance, const Visit& visit) const {
    visit(i);
    for (const int way : {-1, 1}) {
      double left = distance;
      for (std::size_t k = i; (left -= length_on(k, way)) > 0;) visit(k = next(k, way));
    }
  }

 private:
  [[nodiscard]] std::size_t next(std::size_t i, int way) const {
    if (way > 0) return i + 1 < ring_.size() ? i + 1 : 0;
    return (i > 0 ? i : ring_.size()) - 1;
  }
  [[nodiscard]] double length_on(std::size_t i, int way) const {
    return lengths_[way > 0 ? i : next(i, -1)];
  }

  [[nodiscard]] Vertex point_along(std::size_t i, double distance) const {
    const int way = distance > 0 ? 1 : -1;
    for (distance *= way; distance > length_on(i, way); i = next(i, way)) {
      distance -= length_on(i, way);
    }
    return ring_[i] + distance / length_on(i, way) * (ring_[next(i, way)] - ring_[i]);
  }

  /// The line that the outline follows away from a corner, if it is straight there.
  [[nodiscard]] std::optional<Line> side_of(std::size_t i, int way, const Reach& reach) const {
    std::array<Vertex, 8> samples{};
    std::array<Vertex, 2> halves{};
    for (int k = 0; k < 8; ++k) {
      samples[k] = point_along(i, way * (reach.rounding + reach.side * k / 7));
      halves[k / 4] = halves[k / 4] + 0.25 * samples[k];
    }
    const Line line{halves[0], unit(halves[1] - halves[0])};
    for (const Vertex& p : samples) {
      if (!(std::fabs(cross(line.direction, p - line.point)) <= most_waver)) return std::nullopt;
    }
    return line;
  }

  polygon::Path ring_;
  const Mask& mask_;
  Array<double> lengths_;  ///< Of the edge after each vertex.
  Array<double> bends_;
};

}  // namespace

bool sharpen_corners(Array<Vertex>& ring, const Mask& mask) {
  if (ring.size() < 16) return false;  // No room for three such sides.
  const CornerFinder finder(ring, mask);
  Array<std::uint8_t> rounded(ring.size(), 0);
  std::vector<std::pair<std::size_t, Vertex>> corners;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (const auto found = finder.corner_at(i)) {
      finder.for_vertices_near(i, found->second, [&](std::size_t k) { rounded[k] = 1; });
      corners.emplace_back(i, found->first);
    }
  }
  for (const auto& [i, corner] : corners) {
    ring[i] = corner;
    rounded[i] = 0;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (rounded[i] == 0) ring[kept++] = ring[i];
  }
  ring.resize(kept);
  return !corners.empty();
}

bool is_sharp_corner(Vertex a, Vertex b, Vertex c) {
  // Longer than any edge within one cell.
  return std::min(length(b - a), length(c - b)) > 1.42 &&
         dot(unit(b - a), unit(c - b)) <= greatest_cosine;
}

}  // namespace transect::sprite
