#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "support/runner.hpp"

// Indexes that take and give host data, whichever memory their runner works in.
namespace transect::test {

template <class T>
class WallsOn {
  using Batch = std::span<const Segment<T>>;
  using Points = std::span<const Point<T>>;

 public:
  WallsOn(const Runner& runner, Batch walls);

  [[nodiscard]] Buffer<RayHit<T>> raycast(Batch rays, const RayOptions<T>& options = {}) const;
  [[nodiscard]] Buffer<std::uint8_t> any_hit(Batch rays, const RayOptions<T>& options = {}) const;
  [[nodiscard]] BitMatrix<> visibility(Points points, double radius = 0) const;
  [[nodiscard]] BitMatrix<> visibility(Points rows, Points columns) const;
  [[nodiscard]] MatchesWith<Intersection<T>> join(Batch segments,
                                                  const JoinOptions& options = {}) const;
  [[nodiscard]] MatchesWith<Intersection<T>> self_join(const JoinOptions& options = {}) const;
  [[nodiscard]] Buffer<SweepHit<T>> sweep(Batch rays, double radius,
                                          const RayOptions<T>& options = {}) const;
  [[nodiscard]] Buffer<SweepHit<T>> sweep(Batch rays, std::span<const T> radii,
                                          const RayOptions<T>& options = {}) const;
  [[nodiscard]] Buffer<NearestWall<T>> nearest(Points points, double limit = HUGE_VAL) const;
  [[nodiscard]] Matches<> within(Points points, double distance, const Page& page = {}) const;
  [[nodiscard]] Matches<> within(Batch segments, double distance, const Page& page = {}) const;
  [[nodiscard]] std::uint64_t count(Batch segments, RelationMask mask = relations::meet) const;
  [[nodiscard]] std::uint64_t self_count(RelationMask mask = relations::meet) const;

 private:
  Context context_;
  std::variant<Walls<T>, Walls<T, Memory::device>> walls_;
};

template <class T>
MatchesWith<Clip<T>> clip_all(const Runner& runner, std::span<const Segment<T>> segments,
                              const ConvexPolygons<T>& polygons, const Page& page = {});

Matches<> containing(const Runner& runner, const PolygonView& polygons,
                     std::span<const Point<double>> points, Fill fill = Fill::even_odd,
                     const Page& page = {});

Buffer<std::int32_t> locate(const Runner& runner, const PolygonView& polygons,
                            std::span<const Point<double>> points, Fill fill = Fill::even_odd);

Matches<> join(const Runner& runner, const PolygonView& polygons, const LinesView& lines,
               const Page& page = {});
Matches<> join(const Runner& runner, const PolygonView& polygons, const PolygonView& others,
               const Page& page = {});

/// Within one set, if there are no columns.
BitMatrix<> visibility(const Runner& runner, const PolygonView& obstacles,
                       std::span<const Point<double>> rows,
                       std::span<const Point<double>> columns = {});

}  // namespace transect::test
