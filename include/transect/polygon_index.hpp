#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "transect/convex_index.hpp"
#include "transect/matches.hpp"
#include "transect/polygon_view.hpp"
#include "transect/segments.hpp"

// Spatial indexes over polygons. As with `Walls`, each holds a copy of its input, serves many calls
// and threads, and refuses a query with an invalid coordinate. `Where` is the memory of queries and
// results.
namespace transect {

namespace detail {
struct PolygonIndexState;
}  // namespace detail

/// Any polygons, with up to 2^28 rings. A point on a ring is in its polygon.
template <Memory Where = Memory::host>
class PolygonIndex {
  using Points = SpanIn<Where, const Point<double>>;

 public:
  PolygonIndex(const Context& context, const PolygonView& polygons, std::optional<Fill> fill = {});

  [[nodiscard]] std::size_t size() const;

  /// Writes the lowest-numbered polygon that contains each point, or -1.
  void locate(Points points, SpanIn<Where, std::int32_t> out) const;

  /// Every polygon that contains each point.
  [[nodiscard]] Matches<Where> containing(Points points, const Page& page = {}) const;

 private:
  std::shared_ptr<detail::PolygonIndexState> state_;
};

}  // namespace transect
