#include "support/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "oracle/segments.hpp"

namespace transect::test {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
constexpr bool is_float = std::is_same_v<T, float>;
template <class T>
constexpr T smallest = is_float<T> ? Limits<T>::denorm_min() : static_cast<T>(0x1p-200);
template <class T>
constexpr T largest = static_cast<T>(is_float<T> ? Limits<float>::max() : 0x1p200);
template <class T>
constexpr int lowest_exponent = is_float<T> ? -149 : -200;
template <class T>
constexpr int highest_exponent = is_float<T> ? 127 : 199;

template <class T>
Point<T> along(Point<T> p, Point<T> q, double t) {
  const auto mix = [t](double from, double to) {
    return static_cast<T>(std::clamp<double>(from + t * (to - from), -largest<T>, largest<T>));
  };
  return {mix(p.x, q.x), mix(p.y, q.y)};
}

}  // namespace

template <class T>
void Shapes<T>::choose_scale() {
  exponent_ = random_.integer(lowest_exponent<T>, highest_exponent<T> - 1);
}

template <class T>
T Shapes<T>::coordinate() {
  const T sign = random_.one_in(2) ? -1 : 1;
  switch (family_) {
    case Family::lattice:
    case Family::partly_invalid:
      return sign * static_cast<T>(random_.integer(0, 2));
    case Family::far_lattice:
      return 1 / Limits<T>::epsilon() + static_cast<T>(random_.integer(0, 6));
    case Family::scaled_lattice:
      return sign * std::ldexp(static_cast<T>(random_.integer(0, 3)), exponent_);
    case Family::extreme: {
      const T landmarks[] = {0, 1, smallest<T>, largest<T>};
      if (random_.one_in(3)) return sign * landmarks[random_.index(4)];
      const double fraction = random_.real(1, 1.99);
      const int exponent = random_.integer(lowest_exponent<T>, highest_exponent<T>);
      return sign * static_cast<T>(std::ldexp(fraction, exponent));
    }
    default:
      return sign * static_cast<T>(random_.real(0, 1000));
  }
}

template <class T>
Point<T> Shapes<T>::point() {
  return {coordinate(), coordinate()};
}

/// The run and rise have up to three bits. Sizes differ by up to `spread` bits.
template <class T>
Point<T> Shapes<T>::on_line(T run, T rise, int spread) {
  const double whole = std::floor(std::ldexp(random_.real(-1, 1), Limits<T>::digits - 3));
  const auto t = static_cast<T>(std::ldexp(whole, -Limits<T>::digits - random_.integer(0, spread)));
  return {run * t, rise * t};
}

template <class T>
Point<T> Shapes<T>::spoiled(Point<T> p) {
  if (family_ != Family::partly_invalid || !random_.one_in(8)) return p;
  // In float32 the last two are infinity and zero.
  const T values[] = {Limits<T>::quiet_NaN(),
                      Limits<T>::infinity(),
                      Limits<T>::max(),
                      Limits<T>::denorm_min(),
                      std::nextafter(largest<T>, Limits<T>::infinity()),
                      std::nextafter(smallest<T>, T{0})};
  const T value = values[random_.index(std::size(values))];
  T& victim = random_.one_in(2) ? p.x : p.y;
  victim = random_.one_in(2) ? -value : value;
  return p;
}

template <class T>
Point<T> Shapes<T>::nudged(Point<T> p) {
  for (int step = random_.integer(0, 3); step > 0; --step) {
    T& value = random_.one_in(2) ? p.x : p.y;
    value = std::nextafter(value, random_.one_in(2) ? largest<T> : -largest<T>);
  }
  return p;
}

template <class T>
PairBatch<T> Shapes<T>::pairs(std::size_t count) {
  PairBatch<T> batch;
  while (batch.ab.size() < count) {
    choose_scale();
    std::array<Point<T>, 4> ends{point(), point(), point(), point()};
    auto& [a, b, c, d] = ends;
    if (family_ == Family::shared_ends || (family_ == Family::extreme && random_.one_in(4))) {
      c = ends[random_.index(2)];
      if (random_.one_in(4)) d = ends[random_.index(3)];
    } else if (family_ == Family::t_junctions) {
      c = along(a, b, random_.real(0, 1));
    } else if (family_ == Family::near_parallel) {
      c = nudged(along(a, b, random_.integer(-2, 6) / 4.0));
      d = nudged(along(a, b, random_.integer(-2, 6) / 4.0));
    } else if (family_ == Family::slanted_line) {
      const auto run = static_cast<T>(random_.integer(1, 7));
      const auto rise = static_cast<T>(random_.integer(-7, 7));
      const int spread = random_.integer(0, Limits<T>::digits * 2 / 3);
      for (Point<T>& end : ends) end = on_line(run, rise, spread);
      if (random_.one_in(3)) d = random_.one_in(2) ? nudged(d) : on_line(rise, run, spread);
    }
    for (Point<T>& end : ends) end = spoiled(end);
    if (random_.one_in(2)) std::swap(c, d);
    if (random_.one_in(2)) ends = {c, d, a, b};
    batch.ab.push_back({a, b});
    batch.cd.push_back({c, d});
  }
  return batch;
}

/// Andrew's monotone chain, counter-clockwise.
template <class T>
RingOf<T> Shapes<T>::hull() {
  RingOf<T> corners;
  while (corners.size() < 3) {
    choose_scale();
    RingOf<T> points(random_.integer(3, 24));
    for (Point<T>& p : points) p = point();
    if (family_ == Family::near_parallel) {  // A sliver.
      for (std::size_t i = 2; i < points.size(); ++i) {
        points[i] = nudged(along(points[0], points[1], random_.real(0, 1)));
      }
    }
    std::ranges::stable_sort(points, {}, [](Point<T> p) { return std::pair(p.x, p.y); });
    corners.clear();
    for (int half = 0; half < 2; ++half) {
      const std::size_t kept = corners.size();
      for (const Point<T> p : points) {
        while (corners.size() >= kept + 2 &&
               oracle::orientation(corners[corners.size() - 2], corners.back(), p) <= 0) {
          corners.pop_back();
        }
        corners.push_back(p);
      }
      corners.pop_back();
      std::ranges::reverse(points);
    }
  }
  return corners;
}

/// The same region, with vertices that change nothing, from any start and in either winding.
template <class T>
RingOf<T> Shapes<T>::disguised(const RingOf<T>& corners) {
  RingOf<T> ring;
  const bool plain = random_.one_in(3);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point<T> p = corners[i];
    const Point<T> q = corners[(i + 1) % corners.size()];
    ring.push_back(p);
    if (plain) continue;
    if (random_.one_in(4)) ring.push_back(p);
    const Point<T> middle = along(p, q, 0.5);
    if (random_.one_in(2) && oracle::is_valid(middle) && oracle::orientation(p, middle, q) == 0) {
      ring.push_back(middle);
    }
  }
  std::ranges::rotate(ring, ring.begin() + random_.index(ring.size()));
  if (random_.one_in(2)) std::ranges::reverse(ring);
  return ring;
}

template <class T>
Point<T> Shapes<T>::point_near(const RingOf<T>& ring) {
  const std::size_t i = random_.index(ring.size());
  const Point<T> next = ring[(i + 1) % ring.size()];
  const Point<T> other = ring[random_.index(ring.size())];
  switch (random_.index(6)) {
    case 0:
      return ring[i];
    case 1:
      return along(ring[i], next, random_.integer(-4, 8) / 4.0);
    case 2:
      return nudged(along(ring[i], next, random_.real(0, 1)));
    case 3:
    case 4:
      return along(ring[i], other, random_.integer(-4, 8) / 4.0);
    default:
      return point();
  }
}

template <class T>
ClipBatch<T> Shapes<T>::aim_at(std::vector<RingOf<T>> rings, std::size_t segment_count) {
  ClipBatch<T> batch{std::move(rings), {}, {}};
  while (batch.segments.size() < segment_count) {
    const auto which = static_cast<std::uint32_t>(random_.index(batch.rings.size()));
    const RingOf<T>& ring = batch.rings[which];
    const Point<T> corner = ring[random_.index(ring.size())];
    const Point<T> start = point_near(ring);
    Point<T> end = random_.one_in(4) ? along(start, corner, 2) : point_near(ring);
    if (random_.one_in(32)) end = start;
    batch.segments.push_back({spoiled(start), spoiled(end)});
    batch.which.push_back(which);
  }
  return batch;
}

template <class T>
ClipBatch<T> Shapes<T>::clips(std::size_t polygon_count, std::size_t segment_count) {
  std::vector<RingOf<T>> rings(polygon_count);
  for (RingOf<T>& ring : rings) ring = disguised(hull());
  return aim_at(std::move(rings), segment_count);
}

template <class T>
ClipBatch<T> Shapes<T>::parabola_clips(const std::vector<int>& corner_counts,
                                       std::size_t segment_count) {
  std::vector<RingOf<T>> rings;
  for (const int count : corner_counts) {
    RingOf<T> corners;
    for (int x = -count / 2; x < count - count / 2; ++x) {
      corners.push_back({static_cast<T>(x), static_cast<T>(x * x)});
    }
    rings.push_back(disguised(corners));
  }
  return aim_at(std::move(rings), segment_count);
}

template class Shapes<float>;
template class Shapes<double>;

}  // namespace transect::test
