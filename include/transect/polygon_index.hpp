#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "transect/bit_matrix.hpp"
#include "transect/convex_index.hpp"
#include "transect/lines_view.hpp"
#include "transect/matches.hpp"
#include "transect/polygon_view.hpp"
#include "transect/segments.hpp"

// Spatial indexes over polygons. As with `Walls`, each holds a copy of its input, serves many calls
// and threads, and refuses a query with an invalid coordinate. `Where` is the memory of queries and
// results.
namespace transect {

namespace detail {
class PolygonIndexState;
}  // namespace detail

/// Any polygons, with up to 2^28 rings and 2^31 vertices. A point on a ring is in its polygon.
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

  /// Every pair of a shape and a polygon that have a common point, also if one lies within the
  /// other. Polygons that are queries have their view's fill rule. An empty shape meets nothing.
  [[nodiscard]] Matches<Where> join(const BasicLinesView<Where>& lines,
                                    const Page& page = {}) const;
  [[nodiscard]] Matches<Where> join(const BasicPolygonView<Where>& polygons,
                                    const Page& page = {}) const;

  /// Entry [a, b] is set if the segment between points a and b has no point in the interior of the
  /// polygons' union. It may graze a corner, and run along an edge that has a free side, but not
  /// between two polygons that share a border. A matrix has up to 2^38 entries.
  [[nodiscard]] BitMatrix<Where> visibility(Points points) const;
  /// The same between two sets. This takes a matrix that is too large in blocks of rows.
  [[nodiscard]] BitMatrix<Where> visibility(Points rows, Points columns) const;

 private:
  std::shared_ptr<detail::PolygonIndexState> state_;
};

}  // namespace transect
