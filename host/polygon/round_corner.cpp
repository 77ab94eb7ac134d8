#include "polygon/round_corner.hpp"

#include <algorithm>
#include <cmath>

#include "polygon/box_about.hpp"

// Each formula treats the two edges alike, down to its rounding, and uses only square roots.
namespace transect::polygon {
namespace {

double length_of(double x, double y) { return std::sqrt(x * x + y * y); }

/// sin(a / 2) for turns a of 15, 30, 60 and 120 degrees, each raised a little so that a turn of
/// just that much counts as less.
constexpr std::array half_sines{0.13053, 0.25882, 0.50001, 0.86603};

}  // namespace

double rounding_margin(Path points) {
  // Smaller coordinates are flushed to zero.
  return std::max(0x1p-43 * largest_coordinate(points), 0x1p-190);
}

RoundCorner::RoundCorner(const Vertex& before, const Vertex& apex, const Vertex& after,
                         double tolerance)
    : apex_(apex),
      to_before_{before.x - apex.x, before.y - apex.y},
      to_after_{after.x - apex.x, after.y - apex.y},
      lengths_{length_of(to_before_.x, to_before_.y), length_of(to_after_.x, to_after_.y)} {
  const Vertex a{to_before_.x / lengths_.before, to_before_.y / lengths_.before};
  const Vertex b{to_after_.x / lengths_.after, to_after_.y / lengths_.after};
  half_sine_ = length_of(a.x + b.x, a.y + b.y) / 2;
  half_cosine_ = length_of(a.x - b.x, a.y - b.y) / 2;
  tolerance -= rounding_margin(std::array{before, apex, after});
  if (tolerance <= 0) return;
  for (const double limit : half_sines) halvings_ += half_sine_ > limit ? 1 : 0;
  if (halvings_ == 0) return;
  // A parabola that starts r along each edge passes the apex at r sin(turn / 2) / 2.
  const double r = 2 * tolerance / half_sine_;
  reach_ = {std::min(0.5, r / lengths_.before), std::min(0.5, r / lengths_.after)};
}

// With the parabola's ends at (1, 0) and (0, 1) and the apex at (0, 0), it is √s + √t = 1.
double RoundCorner::scale_to_reach(const Vertex& point) const {
  const auto cross = [](const Vertex& p, const Vertex& q) { return p.x * q.y - p.y * q.x; };
  const Vertex offset{point.x - apex_.x, point.y - apex_.y};
  const double whole = cross(to_before_, to_after_);
  const double s = cross(offset, to_after_) / whole / reach_.before;
  const double t = cross(to_before_, offset) / whole / reach_.after;
  if (!(s >= 0 && t >= 0)) return rules::endless<double>;
  return s + t + 2 * std::sqrt(s * t);
}

std::span<const RoundCorner::Shares> RoundCorner::draw(
    std::array<Shares, most_vertices>& room) const {
  const std::size_t count = std::size_t{1} << halvings_;
  double cosine = half_cosine_;
  for (int i = 1; i < halvings_; ++i) cosine = std::sqrt((1 + cosine) / 2);
  // In proportion to the sines of the multiples of one vertex's turn.
  std::array<double, most_vertices> sines{0, 1};
  for (std::size_t k = 2; k < count; ++k) sines[k] = 2 * cosine * sines[k - 1] - sines[k - 2];

  // Tangent k touches at the parameter u, which is held as (1 - u, u).
  Shares touch{1, 0};
  for (std::size_t k = 1; k <= count; ++k) {
    Shares next{0, 1};
    if (k < count) {
      const double ahead = reach_.after * lengths_.after * sines[count - k];
      const double behind = reach_.before * lengths_.before * sines[k];
      next = {ahead / (ahead + behind), behind / (ahead + behind)};
    }
    room[k - 1] = {touch.before * next.before * reach_.before,
                   touch.after * next.after * reach_.after};
    touch = next;
  }
  return std::span(room).first(count);
}

Vertex RoundCorner::at(const Shares& shares) const {
  return flushed({apex_.x + (shares.before * to_before_.x + shares.after * to_after_.x),
                  apex_.y + (shares.before * to_before_.y + shares.after * to_after_.y)});
}

bool RoundCorner::survives_rounding() const {
  const std::array<Vertex, 3> outline = triangle();
  const double way = orientation(outline[0], outline[1], outline[2]);
  if (way == 0) return false;
  std::array<Shares, most_vertices> room{};
  std::array<Vertex, most_vertices + 2> chain{outline[0]};
  std::size_t last = 0;
  for (const Shares& shares : draw(room)) chain[++last] = at(shares);
  chain[++last] = outline[2];
  const double margin = rounding_margin(outline);
  for (std::size_t i = 1; i <= last; ++i) {
    if (std::fabs(chain[i].x - chain[i - 1].x) + std::fabs(chain[i].y - chain[i - 1].y) < margin) {
      return false;
    }
    if (i == last) break;
    const double turn = orientation(chain[i - 1], chain[i], chain[i + 1]);
    if (!(way > 0 ? turn > 0 : turn < 0)) return false;
  }
  return true;
}

}  // namespace transect::polygon
