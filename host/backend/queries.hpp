#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "backend/index.hpp"
#include "transect/pairs.hpp"
#include "transect/rules/clip.hpp"
#include "transect/rules/first_hit.hpp"

// What the API asks of a back end about segments and trees. Each query is a struct of arguments,
// with pointers into the memory `Where`, and a `Result`; its file in kernels/queries/ answers it.
// A query with a `Pass` gives nothing if that would hold too many pairs.
namespace transect::detail {

/// The first segment that is invalid, or has an invalid start parameter or radius. Waits.
template <class T, Memory Where>
struct CheckSegments {
  using Result = std::optional<std::size_t>;
  SegmentColumns<T> segments;
  std::size_t size;
  const T* start = nullptr;
  const T* radii = nullptr;
};

template <class T, Memory Where>
struct CheckPoints {
  using Result = std::optional<std::size_t>;
  const Point<T>* points;
  std::size_t size;
};

template <class T, Memory Where>
struct PackSegments {
  using Result = BufferIn<Where, Segment<T>>;
  SegmentColumns<T> segments;
  std::size_t size;
};

/// Waits to learn sizes.
template <class T, Memory Where>
struct BuildTree {
  using Result = TreeArrays<Where>;
  const BufferIn<Where, Segment<T>>& items;
  rules::Kind leaves;  ///< `walls` or `boxes`.
};

template <class T, class Hit, Memory Where>
struct FirstHits {
  using Result = void;
  const Index<T, Where>& walls;
  rules::RayBatch<T, Hit> batch;
};
template <class T, Memory Where>
using CastRays = FirstHits<T, RayHit<T>, Where>;
template <class T, Memory Where>
using SweepDiscs = FirstHits<T, SweepHit<T>, Where>;

/// Two sets of valid points, and the words of their `BitMatrix`.
template <class T>
struct PointMatrix {
  const Point<T>* rows;
  std::size_t row_count;
  const Point<T>* columns;
  std::size_t column_count;
  std::uint64_t* words;
};

template <class T, Memory Where>
struct WallVisibility {
  using Result = void;
  const Index<T, Where>& walls;
  PointMatrix<T> matrix;
  double radius;
};

template <class T, Memory Where>
struct NearestWalls {
  using Result = void;
  const Index<T, Where>& walls;
  const Point<T>* points;
  std::size_t size;
  double limit;
  NearestWall<T>* out;
};

enum class JoinOutput : std::uint8_t { count, pairs, intersections };

template <class T, Memory Where>
struct JoinWalls {
  using Result = std::optional<Found<Where, Intersection<T>>>;
  const Index<T, Where>& walls;
  SegmentColumns<T> segments;  ///< Those of the pass, as in the queries below.
  Pass pass;
  RelationMask relations;
  bool self;  ///< The segments are the walls, and each meets only those after it.
  JoinOutput output;
};

/// `Shapes` is `const Point<T>*` or `SegmentColumns<T>`.
template <class T, class Shapes, Memory Where>
struct WallsWithin {
  using Result = std::optional<Found<Where>>;
  const Index<T, Where>& walls;
  Shapes shapes;
  Pass pass;
  double distance;
};
template <class T, Memory Where>
using WallsNearPoints = WallsWithin<T, const Point<T>*, Where>;
template <class T, Memory Where>
using WallsNearSegments = WallsWithin<T, SegmentColumns<T>, Where>;

template <class T, Memory Where>
struct ClipToAll {
  using Result = std::optional<Found<Where, Clip<T>>>;
  const Index<T, Where>& boxes;
  rules::ConvexEdges<T> polygons;
  SegmentColumns<T> segments;
  Pass pass;
};

}  // namespace transect::detail
