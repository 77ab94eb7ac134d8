#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "transect/convex_polygons.hpp"
#include "transect/matches.hpp"
#include "transect/polygon_view.hpp"
#include "transect/segments.hpp"

// Spatial indexes over polygons. As with `Walls`, each holds a copy of its input, serves many calls
// and threads, and refuses a query with an invalid coordinate. `Where` is the memory of queries and
// results.
namespace transect {

namespace detail {
template <class T>
class IndexState;
}  // namespace detail

/// Up to 2^28 convex polygons. T is float or double.
template <class T, Memory Where = Memory::host>
class ConvexIndex {
 public:
  ConvexIndex(const Context& context, const ConvexPolygons<T>& polygons);

  [[nodiscard]] std::size_t size() const;

  /// Every polygon that each segment hits, with the record that `clip` gives for the two.
  [[nodiscard]] MatchesWith<Clip<T>, Where> clip(const BasicSegments<T, Where>& segments,
                                                 const Page& page = {}) const;

 private:
  std::shared_ptr<detail::IndexState<T>> state_;
};

/// Any polygons, with up to 2^28 rings. A point on a ring is in its polygon.
template <Memory Where = Memory::host>
class PolygonIndex {
  using Points = SpanIn<Where, const Point<double>>;

 public:
  PolygonIndex(const Context& context, const PolygonView& polygons, Fill fill = Fill::even_odd);

  [[nodiscard]] std::size_t size() const;

  /// Writes the lowest-numbered polygon that contains each point, or -1.
  void locate(Points points, SpanIn<Where, std::int32_t> out) const;

  /// Every polygon that contains each point.
  [[nodiscard]] Matches<Where> containing(Points points, const Page& page = {}) const;

 private:
  std::shared_ptr<detail::IndexState<double>> state_;
};

}  // namespace transect
