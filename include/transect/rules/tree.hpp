#pragma once

#include <cstdint>

#include "transect/rules/predicates.hpp"

// Before a loop over the lanes of a block. A GPU thread unrolls it, and so loads whole planes. The
// CPU must not, or its compiler no longer sees one vector operation.
#if defined(__CUDA_ARCH__)
#define TRANSECT_LANES _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__)
#define TRANSECT_LANES
#else
#define TRANSECT_LANES _Pragma("GCC unroll 1")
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

/// Up to `Width` walls, or diagonals of boxes. An unused lane has `no_branch`.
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
};

/// So many levels follow the data. Any above them take `Width` blocks each, which bounds the
/// height.
template <int Width>
inline constexpr int free_levels = Width >= 16 ? 10 : 22;
template <int Width>
inline constexpr int most_levels = free_levels<Width> + (Width >= 16 ? 7 : 14);

/// The walls that each item stands for. Identical walls are *twins*: one item holds them all, so
/// that a million copies cost a query no more than one.
struct Twins {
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
  Twins twins;
};

/// When a moving coordinate lies between two values. Each time has four roundings.
template <class T>
class Slab {
 public:
  Slab() = default;
  TRANSECT_RULE Slab(T from, T to) {
    const T step = to - from;
    constexpr T longest = 1 / smallest_normal<T>;
    // Where the reciprocal would not be a normal number, times come out too small. The padding then
    // puts every exit that is ahead beyond the segment's end. Otherwise it covers underflow.
    const bool still = std::fabs(step) < smallest_normal<T>;
    const bool vast = std::fabs(step) > longest;
    origin_ = vast ? T{0} : from;
    rate_ = vast ? T{0} : 1 / std::copysign(greater(std::fabs(step), smallest_normal<T>), step);
    padding_ = (still | vast) ? T{2} : smallest_normal<T>;
  }

  [[nodiscard]] TRANSECT_RULE T entry(T a, T b) const { return lesser(time(a), time(b)); }
  [[nodiscard]] TRANSECT_RULE T exit(T a, T b) const {
    return greater(time(a), time(b)) + padding_;
  }

 private:
  [[nodiscard]] TRANSECT_RULE T time(T at) const { return (at - origin_) * rate_; }

  T origin_;
  T rate_;
  T padding_;
};

/// A valid segment from a parameter onwards, ready to be tested against many lanes.
template <class T>
struct Probe {
  Segment<T> segment;
  T start;
  Slab<T> x;
  Slab<T> y;

  Probe() = default;
  TRANSECT_RULE Probe(const Segment<T>& whole, T from)
      : segment(whole),
        start(from + 0),
        x(whole.start.x, whole.end.x),
        y(whole.start.y, whole.end.y) {}

  /// When it enters a lane's box: never negative, and at most 5u too late.
  [[nodiscard]] TRANSECT_RULE T entry(const Segment<T>& lane) const {
    return greater(greater(x.entry(lane.start.x, lane.end.x), y.entry(lane.start.y, lane.end.y)),
                   start);
  }

  template <Kind Lanes>
  [[nodiscard]] TRANSECT_RULE bool may_meet(const Segment<T>& lane) const {
    const T exit = lesser(x.exit(lane.start.x, lane.end.x), y.exit(lane.start.y, lane.end.y));
    const bool meets_box = entry(lane) <= lesser(exit, T{1}) * (1 + 16 * roundoff<T>);
    if constexpr (Lanes == Kind::boxes) return meets_box;
    Rough<T> c = quick_cross(segment.start, segment.end, segment.start, lane.start);
    Rough<T> d = quick_cross(segment.start, segment.end, segment.start, lane.end);
    return meets_box & !(c.sign_known() & d.sign_known() & (c.value * d.value > 0));
  }
};

}  // namespace transect::rules
