#pragma once

#include "transect/rules/predicates.hpp"
#include "transect/rules/tree.hpp"

// Which lanes of a tree a moving point or disc may meet, and when.
namespace transect::rules {

/// When a moving coordinate reaches a value. Each time has four roundings. Times may be float32
/// where coordinates are float64, if the step `fits_float32`.
template <class T, class Time = T>
class Slab {
  // A narrowed distance may be off by 2^-150, which a rate of 2^60 at most makes 2^-90.
  static constexpr Time shortest = std::is_same_v<T, Time> ? smallest_normal<Time> : 0x1p-60;

 public:
  static constexpr Time underflow = std::is_same_v<T, Time> ? smallest_normal<Time> : 0x1p-88;

  Slab() = default;
  TRANSECT_RULE Slab(T from, T to) {
    const auto step = static_cast<Time>(to - from);
    constexpr Time longest = 1 / smallest_normal<Time>;
    // Outside these bounds, times come out too small. The padding then puts every exit that is
    // ahead beyond the segment's end.
    const bool still = std::fabs(step) < shortest;
    const bool vast = std::fabs(step) > longest;
    origin_ = vast ? T{0} : from;
    rate_ = vast ? Time{0} : 1 / std::copysign(greater(std::fabs(step), shortest), step);
    padding_ = (still | vast) ? Time{2} : underflow;
  }

  [[nodiscard]] TRANSECT_RULE Time time(T at) const {
    return static_cast<Time>(at - origin_) * rate_;
  }
  [[nodiscard]] TRANSECT_RULE Time time(T at, T offset) const {
    return static_cast<Time>(at - origin_ + offset) * rate_;
  }
  [[nodiscard]] TRANSECT_RULE Time padding() const { return padding_; }

 private:
  T origin_;
  Time rate_;
  Time padding_;
};

/// Float32 times cannot tell apart float64 walls that are tiny beside their distance from a
/// segment's start. A walk that they let through to more items than this is redone in float64.
inline constexpr std::uint32_t most_coarse_items = 32;

template <class T>
TRANSECT_RULE bool fits_float32(const Segment<T>& s) {
  return greater(std::fabs(static_cast<float>(s.end.x - s.start.x)),
                 std::fabs(static_cast<float>(s.end.y - s.start.y))) <= 1 / smallest_normal<float>;
}

/// When a disc that moves along a segment from `start` reaches a line from its left. Each cross
/// product is within 4u of its terms. An overflow passes.
template <class T>
TRANSECT_RULE Approach<T> reach_line(const Segment<T>& path, T start, T radius, Segment<T> line) {
  Rough<T> height = quick_cross(line.start, line.end, line.start, path.start);
  Rough<T> climb = quick_cross(line.start, line.end, path.start, path.end);
  const auto doubt = [](Rough<T> cross) {
    return 12 * roundoff<T> * greater(std::fabs(cross.value), std::fabs(cross.sum)) +
           smallest_normal<T>;
  };
  const T length = std::fabs(line.end.x - line.start.x) + std::fabs(line.end.y - line.start.y);
  const T gap = (height.value + start * climb.value) -
                (radius * length + doubt(height) + start * doubt(climb));
  const T speed = doubt(climb) - climb.value;
  const bool recedes = speed <= 0;
  // `greater` gives its second argument for NaN.
  return {greater(start + gap / (recedes ? T{1} : speed), start), !((gap > 0) & recedes)};
}

/// A valid segment from a parameter onwards. An entry is at most 5u too late.
template <class T, class Time = T>
class SegmentProbe {
  static constexpr Time slack = 16 * roundoff<Time>;

 public:
  SegmentProbe() = default;
  TRANSECT_RULE SegmentProbe(const Segment<T>& segment, T start)
      : segment_(segment),
        x_(segment.start.x, segment.end.x),
        y_(segment.start.y, segment.end.y),
        start_(start + 0),
        doubt_(x_.padding() + y_.padding() < 1 ? Slab<T, Time>::underflow : endless<Time>) {}

  [[nodiscard]] TRANSECT_RULE const Segment<T>& segment() const { return segment_; }
  [[nodiscard]] TRANSECT_RULE T start() const { return start_; }

  [[nodiscard]] static TRANSECT_RULE Time end() { return 1 + slack; }
  [[nodiscard]] static TRANSECT_RULE Time shorten(T t) {
    if constexpr (std::is_same_v<T, Time>) return t;
    return static_cast<Time>(t) * end() + Slab<T, Time>::underflow;
  }

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE Approach<Time> approach(const Segment<T>& lane) const {
    Point<Time> from{x_.time(lane.start.x), y_.time(lane.start.y)};
    Point<Time> to{x_.time(lane.end.x), y_.time(lane.end.y)};
    Point<Time> near{lesser(from.x, to.x), lesser(from.y, to.y)};
    Point<Time> far{greater(from.x, to.x), greater(from.y, to.y)};
    const Time entry = greater(greater(near.x, near.y), static_cast<Time>(start_));
    const Time exit = lesser(far.x + x_.padding(), far.y + y_.padding());
    // `lesser` gives its second argument if that is NaN, so an unused lane fails.
    const bool meets_box = entry <= exit * (1 + slack);
    if constexpr (Lanes == Kind::boxes) return {entry, meets_box};

    // The segment's line is where the two times are equal. A wall that is all on one side is
    // missed.
    const Time margin = slack * greater(greater(far.x, far.y), -lesser(near.x, near.y)) + doubt_;
    const bool aside = (lesser(from.x - from.y, to.x - to.y) > margin) |
                       (greater(from.x - from.y, to.x - to.y) < -margin);
    return {entry, static_cast<bool>(meets_box & !aside)};
  }

  [[nodiscard]] TRANSECT_RULE Approach<T> approach_side(const Segment<T>& line) const {
    return reach_line(segment_, start_, T{0}, line);
  }

 private:
  Segment<T> segment_;
  Slab<T, Time> x_;
  Slab<T, Time> y_;
  T start_;
  Time doubt_;  ///< Beside rounding, in the difference of a time on one axis and one on the other.
};

/// A radius in T, with room for the roundings of a probe and of the rules for distances.
template <class T>
TRANSECT_RULE T generous(double radius) {
  return static_cast<T>(radius * (1 + 0x1p-36 + 32 * double{roundoff<T>})) + smallest_normal<T>;
}

/// A box that holds every point within a radius of a segment.
template <class T>
TRANSECT_RULE Segment<T> box_within(const Segment<T>& segment, double radius) {
  Segment<T> box = rising(segment);
  const T reach = generous<T>(radius);
  // Rounding keeps the order with every other coordinate.
  return {{box.start.x - reach, box.start.y - reach}, {box.end.x + reach, box.end.y + reach}};
}

/// A disc whose centre moves along a valid segment from a parameter onwards.
template <class T>
class DiscProbe {
  static constexpr T slack = 16 * roundoff<T> + static_cast<T>(0x1p-40);

  /// One coordinate of the disc's box.
  class Axis {
   public:
    Axis() = default;
    TRANSECT_RULE Axis(T from, T to, T radius) {
      constexpr T longest = 1 / smallest_normal<T>;
      // With these a sum could overflow, so the slab is one that everything meets.
      const bool vast = (std::fabs(to - from) > longest) | (radius > longest / 8);
      slab_ = {vast ? -longest : from, vast ? longest : to};
      reach_ = vast ? T{0} : radius;
    }

    /// When it enters and leaves the range between two values, as x and y.
    [[nodiscard]] TRANSECT_RULE Point<T> times(T one, T other) const {
      const T low = slab_.time(lesser(one, other), -reach_);
      const T high = slab_.time(greater(one, other), reach_);
      return {lesser(low, high), greater(low, high) + slab_.padding()};
    }

   private:
    Slab<T> slab_;
    T reach_;
  };

 public:
  DiscProbe() = default;
  TRANSECT_RULE DiscProbe(const Segment<T>& segment, T start, double radius)
      : segment_(segment),
        radius_(generous<T>(radius)),
        x_(segment.start.x, segment.end.x, radius_),
        y_(segment.start.y, segment.end.y, radius_),
        start_(start + 0) {
    Segment<double> wide = widened(segment);
    Point<double> step{wide.end.x - wide.start.x, wide.end.y - wide.start.y};
    const double scale = 1 / (std::sqrt(step.x * step.x + step.y * step.y) + 0x1p-500);
    heading_ = {static_cast<T>(step.x * scale), static_cast<T>(step.y * scale)};
  }

  [[nodiscard]] TRANSECT_RULE const Segment<T>& segment() const { return segment_; }
  [[nodiscard]] TRANSECT_RULE T start() const { return start_; }

  [[nodiscard]] static TRANSECT_RULE T end() { return 1 + slack; }
  [[nodiscard]] static TRANSECT_RULE T shorten(T t) { return t; }

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE Approach<T> approach(const Segment<T>& lane) const {
    Point<T> x = x_.times(lane.start.x, lane.end.x);
    Point<T> y = y_.times(lane.start.y, lane.end.y);
    const T entry = greater(greater(x.x, y.x), start_);
    const bool meets_box = entry <= lesser(x.y, y.y) * (1 + slack);
    if constexpr (Lanes == Kind::boxes) return {entry, meets_box};

    Point<T> from{lane.start.x - segment_.start.x, lane.start.y - segment_.start.y};
    Point<T> to{lane.end.x - segment_.start.x, lane.end.y - segment_.start.y};
    const T one = heading_.x * from.y - heading_.y * from.x;
    const T other = heading_.x * to.y - heading_.y * to.x;
    const T margin = radius_ + slack * ((std::fabs(from.x) + std::fabs(from.y)) +
                                        (std::fabs(to.x) + std::fabs(to.y)));
    const bool aside = (lesser(one, other) > margin) | (greater(one, other) < -margin);
    return {entry, static_cast<bool>(meets_box & !aside)};
  }

  [[nodiscard]] TRANSECT_RULE Approach<T> approach_side(const Segment<T>& line) const {
    return reach_line(segment_, start_, radius_, line);
  }

 private:
  Segment<T> segment_;
  T radius_;
  Axis x_;
  Axis y_;
  Point<T> heading_;  ///< Of length 1, or 0 for a disc that stays.
  T start_;
};

}  // namespace transect::rules
