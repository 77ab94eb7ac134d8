#include "oracle/polygons.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/rational.hpp"
#include "oracle/segments.hpp"

namespace transect::oracle {
namespace {

using Wide = long double;

/// An edge that is not level, from its lower end. `step` is the change of winding from left to
/// right.
struct Slope {
  Point<double> low;
  Point<double> high;
  int step;

  [[nodiscard]] Wide x_at(Wide y) const {
    return low.x + (Wide{high.x} - low.x) * ((y - low.y) / (Wide{high.y} - low.y));
  }
};

std::vector<Slope> slopes_of(const PolygonView& polygons) {
  std::vector<Slope> slopes;
  for (const test::RingSpan ring : test::rings_in(polygons)) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Point<double> p = ring[i];
      const Point<double> q = ring[(i + 1) % ring.size()];
      if (p.y != q.y) slopes.push_back(p.y < q.y ? Slope{p, q, -1} : Slope{q, p, 1});
    }
  }
  return slopes;
}

struct Step {
  Wide x;
  int winding;
  int cover;
};

/// The integral of |cover - inside| along a horizontal line.
Wide mismatch_along(std::vector<Step>& steps, Fill fill) {
  std::sort(steps.begin(), steps.end(), [](const Step& a, const Step& b) { return a.x < b.x; });
  Wide length = 0;
  Step at{0, 0, 0};
  for (const Step& step : steps) {
    const bool inside = fill == Fill::even_odd ? at.winding % 2 != 0 : at.winding != 0;
    length += (step.x - at.x) * std::abs(at.cover - inside);
    at = {step.x, at.winding + step.winding, at.cover + step.cover};
  }
  return length;
}

/// The heights within a slab at which its edges cross, and its bounds, in order.
std::vector<Wide> stops_within(std::vector<Slope>& active, Wide bottom, Wide top) {
  std::vector<std::pair<Wide, Wide>> ends;
  ends.reserve(active.size());
  for (const Slope& slope : active) ends.emplace_back(slope.x_at(bottom), slope.x_at(top));
  std::sort(ends.begin(), ends.end());
  std::vector<Wide> stops{bottom, top};
  for (std::size_t i = 1; i < ends.size(); ++i) {
    for (std::size_t j = i; j > 0 && ends[j - 1].second > ends[j].second; --j) {
      const Wide below = ends[j].first - ends[j - 1].first;
      stops.push_back(bottom +
                      (top - bottom) * below / (below + (ends[j - 1].second - ends[j].second)));
      std::swap(ends[j - 1], ends[j]);
    }
  }
  std::sort(stops.begin(), stops.end());
  return stops;
}

}  // namespace

int turn(const Point<double>& a, const Point<double>& b, const Point<double>& c) {
  // Rationals are slow, and a millionth of the products is far beyond any rounding.
  const double left = (b.x - a.x) * (c.y - a.y);
  const double right = (b.y - a.y) * (c.x - a.x);
  if (std::abs(left - right) > 1e-6 * std::abs(left)) return left > right ? 1 : -1;
  return orientation(a, b, c);
}

bool in_circle(const Point<double>& a, const Point<double>& b, const Point<double>& c,
               const Point<double>& p) {
  const Vector u = exact(a) - exact(p);
  const Vector v = exact(b) - exact(p);
  const Vector w = exact(c) - exact(p);
  return dot(u, u) * cross(v, w) + dot(v, v) * cross(w, u) + dot(w, w) * cross(u, v) > 0;
}

bool within(const Segment<double>& edge, const Point<double>& p, double distance) {
  const Vector along = exact(edge.end) - exact(edge.start);
  Vector gap = exact(p) - exact(edge.start);
  if (const Rational ahead = dot(along, gap); ahead > 0) {
    const Rational t = std::min(Rational(ahead / dot(along, along)), Rational(1));
    gap.x -= t * along.x;
    gap.y -= t * along.y;
  }
  return dot(gap, gap) <= Rational(distance) * distance;
}

int area_sign(test::RingSpan ring) {
  Rational sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    sum += cross(exact(ring[i - 1]) - exact(ring[0]), exact(ring[i]) - exact(ring[0]));
  }
  return sgn(sum);
}

double signed_area(test::RingSpan ring) {
  Wide sum = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    const Wide x = ring[0].x;
    const Wide y = ring[0].y;
    sum += (ring[i - 1].x - x) * (ring[i].y - y) - (ring[i - 1].y - y) * (ring[i].x - x);
  }
  return static_cast<double>(sum / 2);
}

double signed_area(const PolygonView& polygons) {
  Wide sum = 0;
  for (const test::RingSpan ring : test::rings_in(polygons)) sum += signed_area(ring);
  return static_cast<double>(sum);
}

double region_area(const PolygonView& polygon, Fill fill) {
  std::vector<Slope> slopes = slopes_of(polygon);
  std::sort(slopes.begin(), slopes.end(),
            [](const Slope& a, const Slope& b) { return a.low.y > b.low.y; });
  std::vector<Slope> active;
  std::vector<Step> steps;
  Wide area = 0;
  for (double bottom = 0; !slopes.empty() || !active.empty();) {
    if (active.empty()) bottom = slopes.back().low.y;
    for (; !slopes.empty() && slopes.back().low.y == bottom; slopes.pop_back())
      active.push_back(slopes.back());
    double top = slopes.empty() ? HUGE_VAL : slopes.back().low.y;
    for (const Slope& slope : active) top = std::min(top, slope.high.y);
    const std::vector<Wide> stops = stops_within(active, bottom, top);
    for (std::size_t i = 1; i < stops.size(); ++i) {
      steps.clear();
      for (const Slope& slope : active)
        steps.push_back({slope.x_at((stops[i - 1] + stops[i]) / 2), slope.step, 0});
      area += mismatch_along(steps, fill) * (stops[i] - stops[i - 1]);
    }
    bottom = top;
    std::erase_if(active, [&](const Slope& slope) { return slope.high.y == top; });
  }
  return static_cast<double>(area);
}

double worst_mismatch(const PolygonView& polygon, Fill fill, const PolygonView& pieces) {
  constexpr int lines = 24;
  const std::vector<Slope> slopes = slopes_of(polygon);
  double bottom = HUGE_VAL;
  double top = -HUGE_VAL;
  double size = 0;
  for (const Slope& slope : slopes) {
    bottom = std::min(bottom, slope.low.y);
    top = std::max(top, slope.high.y);
    size = std::max({size, std::abs(slope.low.x), std::abs(slope.high.x), -bottom, top});
  }
  if (slopes.empty()) return static_cast<double>(pieces.size());
  // An irrational offset keeps the lines off lattices.
  const Wide spacing = (Wide{top} - bottom) / lines;
  const Wide lowest = bottom + spacing / std::sqrt(7.0);
  std::vector<std::vector<Step>> steps(lines);
  const auto add = [&](const Slope& slope, int winding, int cover) {
    for (int i = std::max(0, static_cast<int>((slope.low.y - lowest) / spacing)); i < lines; ++i) {
      const Wide y = lowest + i * spacing;
      if (y >= slope.high.y) break;
      if (y >= slope.low.y) steps[i].push_back({slope.x_at(y), winding, cover});
    }
  };
  for (const Slope& slope : slopes) add(slope, slope.step, 0);
  for (const Slope& slope : slopes_of(pieces)) add(slope, 0, slope.step);
  Wide worst = 0;
  for (std::vector<Step>& line : steps) worst = std::max(worst, mismatch_along(line, fill));
  return static_cast<double>(worst / size);
}

}  // namespace transect::oracle
