#pragma once

#include <cstddef>

#include "backend/polygon_queries.hpp"
#include "backend/queries.hpp"

namespace transect::detail {

template <class Query>
class Answers {
 public:
  virtual typename Query::Result answer(const Query& query) const = 0;  // NOLINT(*-nodiscard)

 protected:
  ~Answers() = default;
};

template <class... Queries>
class AnswersEach : public Answers<Queries>... {
 public:
  virtual ~AnswersEach() = default;

  using Answers<Queries>::answer...;
  /// How many a search should hold at a time. Each takes up to 128 bytes.
  [[nodiscard]] virtual std::size_t pairs_per_pass() const = 0;
  /// The size and both addresses are multiples of 4.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;
};

/// The steps of kernels/queries/, on the CPU's threads or on one stream of a GPU.
// clang-format off
template <Memory Where>
using QuerySteps = AnswersEach<
    CheckSegments<float, Where>, CheckSegments<double, Where>,
    CheckPoints<float, Where>, CheckPoints<double, Where>,
    PackSegments<float, Where>, PackSegments<double, Where>,
    BuildTree<float, Where>, BuildTree<double, Where>,
    CastRays<float, Where>, CastRays<double, Where>,
    SweepDiscs<float, Where>, SweepDiscs<double, Where>,
    WallVisibility<float, Where>, WallVisibility<double, Where>,
    NearestWalls<float, Where>, NearestWalls<double, Where>,
    JoinWalls<float, Where>, JoinWalls<double, Where>,
    WallsNearPoints<float, Where>, WallsNearPoints<double, Where>,
    WallsNearSegments<float, Where>, WallsNearSegments<double, Where>,
    ClipToAll<float, Where>, ClipToAll<double, Where>,
    CheckOffsets<Where>, MakeChains<Where>,
    LocatePoints<Where>, JoinShapes<Where>, ObstacleVisibility<Where>,
    PolygonsContaining<Where>>;
// clang-format on

}  // namespace transect::detail
