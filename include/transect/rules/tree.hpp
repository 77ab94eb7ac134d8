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

// A wide bounding volume hierarchy.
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

/// Segments side by side, each in a *lane* of a vector.
template <class T, int Width>
struct alignas(4 * Width) SegmentLanes {
  T x0[Width];
  T y0[Width];
  T x1[Width];
  T y1[Width];

  TRANSECT_RULE Segment<T> operator[](int lane) const {
    return {{x0[lane], y0[lane]}, {x1[lane], y1[lane]}};
  }

  TRANSECT_RULE void set(int lane, const Segment<T>& shape) {
    x0[lane] = shape.start.x;
    y0[lane] = shape.start.y;
    x1[lane] = shape.end.x;
    y1[lane] = shape.end.y;
  }
};

/// Up to `Width` walls, or diagonals of boxes. In an unused lane, y is NaN.
template <class T, int Width>
struct Block : SegmentLanes<T, Width> {
  Branch branches[Width];

  /// Makes each lane unused that has the branch of an earlier one.
  TRANSECT_RULE void leave_out_repeats() {
    for (int earlier = 0; earlier + 1 < Width; ++earlier) {
      const Branch taken = branches[earlier];
      TRANSECT_LANES
      for (int lane = 0; lane < Width; ++lane) {
        const T spoiler = (lane > earlier) & (branches[lane] == taken) ? undefined<T> : T{0};
        this->y0[lane] += spoiler;
        this->y1[lane] += spoiler;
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

/// What a *probe*, the predicate of a traversal, says of a lane. Lanes are taken in the order of
/// their `entry`, which is never negative: a time along a segment, a squared distance, or just 0.
///
/// A probe has these members. Its tests may pass too much but never too little, so that the tree's
/// shape has no effect on any answer. They are free of branches.
///
///   approach<Kind>(lane)   For a box's diagonal or a wall. An unused lane, with NaN for y, fails.
///   approach_side(line)    For all that is on the line or to its right. Only for trees of walls.
///   end()                  The greatest entry that counts.
///   shorten(value)         Only if a visitor shortens the walk: the new greatest entry.
template <class T>
struct Approach {
  T entry;
  bool may_meet;
};

template <class Probe, class T>
concept TestsSides = requires(Probe probe, Segment<T> line) { probe.approach_side(line); };

/// A second bound for each lane of a block of boxes, since long slanted walls fill little of their
/// box: the *wedge* that is to the right of two lines.
template <class T, int Width>
struct Wedges {
  SegmentLanes<T, Width> sides[2];
};

template <class T, int Width>
struct Tree {
  const Block<T, Width>* blocks;  ///< The leaves come first.
  Branch root;                    ///< A block, or `no_branch` if there are no items.
  std::uint32_t leaves;
  const Wedges<T, Width>* wedges;  ///< For the blocks after the leaves. Most trees have none.
  const Segment<T>* items;
  Duplicates duplicates;

  /// In a tree that has wedges. A wall is both sides of its own.
  template <Kind Holds, class Probe>
  [[nodiscard]] TRANSECT_RULE Approach<T> approach_wedge(const Probe& probe, std::uint32_t block,
                                                         int lane) const {
    Segment<T> one =
        Holds == Kind::walls ? blocks[block][lane] : wedges[block - leaves].sides[0][lane];
    Segment<T> other = Holds == Kind::walls ? Segment<T>{one.end, one.start}
                                            : wedges[block - leaves].sides[1][lane];
    Approach<T> first = probe.approach_side(one);
    Approach<T> second = probe.approach_side(other);
    return {greater(first.entry, second.entry),
            static_cast<bool>(first.may_meet & second.may_meet)};
  }
};

}  // namespace transect::rules
