#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <ranges>

#include "transect/bit_matrix.hpp"
#include "transect/box.hpp"
#include "transect/matches.hpp"
#include "transect/pairs.hpp"
#include "transect/polygon_view.hpp"
#include "transect/segments.hpp"

namespace transect {

namespace detail {
template <class T>
class IndexState;
}

/// What lets rays bounce. Each array is empty, or has an entry for each ray.
template <class T, Memory Where = Memory::host>
struct RayOptions {
  /// Only points with t >= start count. Each is within [0, 1] and would be a valid coordinate.
  SpanIn<Where, const T> start{};
  /// A wall that the ray passes through; -1 for none.
  SpanIn<Where, const std::int32_t> ignore{};
};

struct JoinOptions {
  RelationMask relations = relations::meet;  ///< Must not hold `disjoint` or `invalid`.
  bool intersections = false;                ///< Fill `records`, the query being AB.
  Page page{};
};

/// A spatial index over a copy of up to 2^28 segments. Build it once and use it for many calls,
/// from any number of threads. Copies share the index. T is float or double.
///
/// Queries and results lie in the memory that the walls came from. For host memory the context
/// picks the back end call by call. Every call throws `InvalidInput`, naming the first such item,
/// for an invalid coordinate, and for a distance or radius that is neither 0 nor at least 2^-200;
/// on device memory it waits for the stream to learn that.
template <class T, Memory Where = Memory::host>
class Walls {
  using Batch = BasicSegments<T, Where>;
  using Points = SpanIn<Where, const Point<T>>;

 public:
  Walls(const Context& context, const Batch& segments);

  [[nodiscard]] std::size_t size() const;

  /// Writes the smallest t at which each ray, a closed segment, meets a wall, and the
  /// lowest-numbered wall there. t is as accurate as a parameter of `intersect`.
  void raycast(const Batch& rays, SpanIn<Where, RayHit<T>> out,
               const RayOptions<T, Where>& options = {}) const;

  /// Writes 1 for each ray that meets any wall, and 0 for the others.
  void any_hit(const Batch& rays, SpanIn<Where, std::uint8_t> out,
               const RayOptions<T, Where>& options = {}) const;

  /// Moves a disc along each ray, and writes the least t at which it touches a wall. Whether it
  /// does is exact; tangency counts. At t its clearance is the radius, within rounding. Of several
  /// walls the least computed t wins, and then the lowest number.
  void sweep(const Batch& rays, double radius, SpanIn<Where, SweepHit<T>> out,
             const RayOptions<T, Where>& options = {}) const;
  /// The same with a radius for each ray.
  void sweep(const Batch& rays, SpanIn<Where, const T> radii, SpanIn<Where, SweepHit<T>> out,
             const RayOptions<T, Where>& options = {}) const;

  /// Entry [a, b] is set if a disc can move straight from point a to point b and touch no wall. A
  /// matrix has up to 2^38 entries.
  [[nodiscard]] BitMatrix<Where> visibility(Points points, double radius = 0) const;
  /// The same between two sets. This takes a matrix that is too large in blocks of rows.
  [[nodiscard]] BitMatrix<Where> visibility(Points rows, Points columns, double radius = 0) const;

  /// Writes each point's nearest wall, among those that are exactly within `max_distance`. The
  /// least computed distance wins, and then the lowest number. It is as accurate as
  /// `segment_distances`.
  void nearest(Points points, SpanIn<Where, NearestWall<T>> out,
               double max_distance = std::numeric_limits<double>::infinity()) const;

  /// Every pair of a point or segment and a wall that are at most a distance apart, exactly.
  [[nodiscard]] Matches<Where> within(Points points, double distance, const Page& page = {}) const;
  [[nodiscard]] Matches<Where> within(const Batch& segments, double distance,
                                      const Page& page = {}) const;

  /// The region that each point sees within the bounds, as valid polygons, made on the CPU.
  /// `source` is the point's number. A point on a wall, or outside the bounds, sees nothing.
  [[nodiscard]] Pieces visible_from(std::span<const Point<T>> points, const Box& bounds) const;

  /// Every pair of a segment and a wall that meet.
  [[nodiscard]] MatchesWith<Intersection<T>, Where> join(const Batch& segments,
                                                         const JoinOptions& options = {}) const;
  /// Every pair of walls that meet, once, the lower number being the query.
  [[nodiscard]] MatchesWith<Intersection<T>, Where> self_join(
      const JoinOptions& options = {}) const;

  /// How many pairs those would give, without holding them.
  [[nodiscard]] std::uint64_t count(const Batch& segments,
                                    RelationMask relations = relations::meet) const;
  [[nodiscard]] std::uint64_t self_count(RelationMask relations = relations::meet) const;

 private:
  std::shared_ptr<detail::IndexState<T>> state_;
};

template <class T, Memory Where>
Walls(const Context&, const BasicSegments<T, Where>&) -> Walls<T, Where>;
template <class T>
Walls(const Context&, const DeviceBuffer<Segment<T>>&) -> Walls<T, Memory::device>;
template <std::ranges::contiguous_range Array>
Walls(const Context&, const Array&) -> Walls<decltype(std::ranges::range_value_t<Array>::start.x)>;

}  // namespace transect
