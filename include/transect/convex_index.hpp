#pragma once

#include <cstddef>
#include <memory>

#include "transect/convex_polygons.hpp"
#include "transect/matches.hpp"
#include "transect/segments.hpp"

namespace transect {

namespace detail {
template <class T>
struct ConvexIndexState;
}  // namespace detail

/// A spatial index over a copy of up to 2^28 convex polygons, for many calls and threads. T is
/// float or double, and `Where` is the memory of queries and results. An invalid query is refused.
template <class T, Memory Where = Memory::host>
class ConvexIndex {
 public:
  ConvexIndex(const Context& context, const ConvexPolygons<T>& polygons);

  [[nodiscard]] std::size_t size() const;

  /// Every polygon that each segment hits, with the record that `clip` gives for the two.
  [[nodiscard]] MatchesWith<Clip<T>, Where> clip(const BasicSegments<T, Where>& segments,
                                                 const Page& page = {}) const;

 private:
  std::shared_ptr<detail::ConvexIndexState<T>> state_;
};

}  // namespace transect
