#pragma once

#include <cstdint>

#include "transect/rules/geometry.hpp"

// What operations on segments write. No record has padding, a zero parameter is +0 and an
// undefined one is the default quiet NaN, so results can be compared with memcmp.
namespace transect {

/// How two closed segments meet. `shared_end` and `t_junction` are the two kinds of touch.
enum class Relation : std::uint8_t {
  disjoint,
  cross,       ///< The interiors cross at one point.
  shared_end,  ///< One common point, an end of both.
  t_junction,  ///< One common point, an end of exactly one.
  overlap,     ///< Collinear, with more than one common point.
  invalid,     ///< A coordinate is NaN, infinite or out of range.
};

/// Where on a segment's line the other segment's line meets it.
enum class Place : std::uint8_t { none, before, start, inside, end, after };

/// The meeting of segments AB and CD, where A + lambda (B - A) = C + mu (D - C).
template <class T>
struct Intersection {
  T lambda;       ///< The first common point along AB, else where the lines meet, else NaN.
  T mu;           ///< The same point along CD.
  T lambda_last;  ///< The last common point along AB; NaN if there is no common point.
  Relation relation;
  Place on_ab;  ///< `none` for parallel lines and for points.
  Place on_cd;
  std::uint8_t reserved[sizeof(T) - 3];  ///< Zero.
};

enum class ClipStatus : std::uint8_t { miss, hit, invalid };

/// The part of a segment within a convex polygon. Without a hit, parameters are NaN and edges -1.
template <class T>
struct Clip {
  T t_enter;
  T t_exit;
  /// -1 if the start is in the polygon. Otherwise the lowest-numbered edge that holds the entry
  /// point and has the start strictly on its outer side.
  std::int32_t edge_enter;
  std::int32_t edge_exit;  ///< The same for the segment's end.
  ClipStatus status;
  std::uint8_t reserved[sizeof(T) - 1];  ///< Zero.
};

/// The side of a wall, seen from its start towards its end with y upwards, that a ray comes from.
/// `none` for a miss, for a ray along the wall, and if either is a point.
enum class Side : std::int8_t { right = -1, none = 0, left = 1 };

/// Where a ray first meets a wall. For a miss, t is NaN and the wall is -1.
template <class T>
struct RayHit {
  T t;
  std::int32_t wall;
  Side side;
  std::uint8_t reserved[3];  ///< Zero.
};

/// Where a moving disc first touches a wall. For a miss, the numbers are NaN and the wall is -1.
template <class T>
struct SweepHit {
  T t;
  Point<T> normal;  ///< Of length 1, from the wall towards the disc's centre.
  std::int32_t wall;
  std::uint8_t reserved[4];  ///< Zero.
};

/// The wall that is nearest to a point. Without one, the numbers are NaN and the wall is -1.
template <class T>
struct NearestWall {
  T distance;
  T t;             ///< Along the wall.
  Point<T> point;  ///< The wall's point at t. A corner is exact.
  std::int32_t wall;
  std::uint8_t reserved[4];  ///< Zero.
};

/// A query's number, and that of a wall or polygon that it meets.
struct Match {
  std::uint32_t query;
  std::uint32_t item;
};

static_assert(sizeof(RayHit<float>) == 12 && sizeof(RayHit<double>) == 16);
static_assert(sizeof(SweepHit<float>) == 20 && sizeof(SweepHit<double>) == 32);
static_assert(sizeof(NearestWall<float>) == 24 && sizeof(NearestWall<double>) == 40);
static_assert(sizeof(Intersection<float>) == 16 && sizeof(Intersection<double>) == 32);
static_assert(sizeof(Clip<float>) == 20 && sizeof(Clip<double>) == 32);

}  // namespace transect
