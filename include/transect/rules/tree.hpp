#pragma once

#include <cstdint>

#include "transect/rules/boxes.hpp"

// Before a loop over the lanes of a block. A GPU thread unrolls it, and so loads whole planes. The
// CPU must not, or its compiler no longer sees one vector operation.
#if defined(__CUDA_ARCH__)
#define TRANSECT_LANES _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__)
#define TRANSECT_LANES
#else
#define TRANSECT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

// A wide bounding volume hierarchy, and which of a block's lanes a segment may meet. The tests here
// may pass too much but never too little, so the tree's shape has no effect on any answer.
namespace transect::rules {

/// An item's number takes 28 bits, which leaves a `Branch` room for a flag and a `Kind`.
inline constexpr std::uint32_t item_limit = 1U << 28;

/// What a branch leads to: a block of boxes, a block of walls, or one item. The other two are
/// states of a `Walk`.
enum class Kind : std::int8_t { end = -1, boxes, walls, item, way_back };

/// A kind and an index in one word. Those of one kind are ordered by index.
using Branch = std::int32_t;
inline constexpr Branch no_branch = -1;

TRANSECT_RULE constexpr Branch branch(Kind kind, std::uint32_t index) {
  return static_cast<Branch>(static_cast<std::uint32_t>(kind) << 29 | index);
}
TRANSECT_RULE constexpr Kind kind_of(Branch to) { return static_cast<Kind>(to >> 29); }
TRANSECT_RULE constexpr std::uint32_t index_of(Branch to) { return to & ((1 << 29) - 1); }

/// Up to `Width` walls, or diagonals of boxes. In an unused lane, y is NaN.
template <class T, int Width>
struct alignas(4 * Width) Block {
  T x0[Width];
  T y0[Width];
  T x1[Width];
  T y1[Width];
  Branch branches[Width];

  TRANSECT_RULE Segment<T> operator[](int lane) const {
    return {{x0[lane], y0[lane]}, {x1[lane], y1[lane]}};
  }

  TRANSECT_RULE void set(int lane, const Segment<T>& shape) {
    x0[lane] = shape.start.x;
    y0[lane] = shape.start.y;
    x1[lane] = shape.end.x;
    y1[lane] = shape.end.y;
  }

  /// Makes each lane unused that has the branch of an earlier one.
  TRANSECT_RULE void leave_out_repeats() {
    for (int earlier = 0; earlier + 1 < Width; ++earlier) {
      const Branch taken = branches[earlier];
      TRANSECT_LANES
      for (int lane = 0; lane < Width; ++lane) {
        const T spoiler = (lane > earlier) & (branches[lane] == taken) ? undefined<T> : T{0};
        y0[lane] += spoiler;
        y1[lane] += spoiler;
      }
    }
  }
};

/// So many levels follow the data. Any below them divide it evenly, which bounds the height for
/// 2^29 leaves.
template <int Width>
inline constexpr int free_levels = Width >= 8 ? 12 : 18;
template <int Width>
inline constexpr int most_levels = free_levels<Width> + (Width >= 8 ? 10 : 15) + 1;

/// The walls that each item stands for. Identical walls are *duplicates*: one item holds them all,
/// so that a million copies cost a query no more than one.
struct Duplicates {
  static constexpr std::uint32_t flag = item_limit;

  const std::uint32_t* starts;   ///< Where each set begins in `members`.
  const std::uint32_t* members;  ///< Ascending within a set.

  [[nodiscard]] TRANSECT_RULE std::uint32_t count(std::uint32_t item) const {
    return item < flag ? 1 : starts[item - flag + 1] - starts[item - flag];
  }
  [[nodiscard]] TRANSECT_RULE std::uint32_t member(std::uint32_t item, std::uint32_t i) const {
    return item < flag ? item : members[starts[item - flag] + i];
  }
};

template <class T, int Width>
struct Tree {
  const Block<T, Width>* blocks;
  Branch root;  ///< A block, or `no_branch` if there are no items.
  const Segment<T>* items;
  Duplicates duplicates;
};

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
  [[nodiscard]] TRANSECT_RULE Time padding() const { return padding_; }

 private:
  T origin_;
  Time rate_;
  Time padding_;
};

template <class T>
TRANSECT_RULE bool fits_float32(const Segment<T>& s) {
  return greater(std::fabs(static_cast<float>(s.end.x - s.start.x)),
                 std::fabs(static_cast<float>(s.end.y - s.start.y))) <= 1 / smallest_normal<float>;
}

/// When a segment, drawn on without end, enters a lane's box: never negative, and at most 5u too
/// late.
template <class T>
struct Approach {
  T entry;
  bool may_meet;
};

/// A valid segment from a parameter onwards, ready to be tested against many lanes.
template <class T, class Time = T>
struct Probe {
  static constexpr Time slack = 16 * roundoff<Time>;
  /// A lane that is entered after this lies beyond the segment.
  static constexpr Time end = 1 + slack;

  Slab<T, Time> x;
  Slab<T, Time> y;
  T start;
  Time doubt;  ///< Beside rounding, in the difference of a time on one axis and one on the other.

  Probe() = default;
  TRANSECT_RULE Probe(const Segment<T>& segment, T from)
      : x(segment.start.x, segment.end.x),
        y(segment.start.y, segment.end.y),
        start(from + 0),
        doubt(x.padding() + y.padding() < 1 ? Slab<T, Time>::underflow : endless<Time>) {}

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE Approach<Time> approach(const Segment<T>& lane) const {
    Point<Time> from{x.time(lane.start.x), y.time(lane.start.y)};
    Point<Time> to{x.time(lane.end.x), y.time(lane.end.y)};
    Point<Time> near{lesser(from.x, to.x), lesser(from.y, to.y)};
    Point<Time> far{greater(from.x, to.x), greater(from.y, to.y)};
    const Time entry = greater(greater(near.x, near.y), static_cast<Time>(start));
    const Time exit = lesser(far.x + x.padding(), far.y + y.padding());
    // `lesser` gives its second argument if that is NaN, so an unused lane fails.
    const bool meets_box = entry <= exit * (1 + slack);
    if constexpr (Lanes == Kind::boxes) return {entry, meets_box};

    // The segment's line is where the two times are equal. A wall that is all on one side is
    // missed.
    const Time margin = slack * greater(greater(far.x, far.y), -lesser(near.x, near.y)) + doubt;
    const bool aside = (lesser(from.x - from.y, to.x - to.y) > margin) |
                       (greater(from.x - from.y, to.x - to.y) < -margin);
    return {entry, static_cast<bool>(meets_box & !aside)};
  }
};

}  // namespace transect::rules
