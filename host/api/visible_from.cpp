#include <algorithm>
#include <array>
#include <string>

#include "api/index_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/visible_regions.hpp"
#include "transect/walls.hpp"

namespace transect {
namespace {

template <class Items>
auto in_float64(const Items& items) {
  Buffer<decltype(rules::widened(items[0]))> wide(items.size());
  std::ranges::transform(items, wide.begin(),
                         [](const auto& item) { return rules::widened(item); });
  return wide;
}

void check_view_bounds(const Box& bounds) {
  polygon::check_vertices(
      std::array<Point<double>, 2>{{{bounds.x0, bounds.y0}, {bounds.x1, bounds.y1}}},
      [](std::size_t) { return "a corner of the bounds"; });
  if (bounds.x0 > bounds.x1 || bounds.y0 > bounds.y1) {
    throw InvalidInput("the bounds need x0 <= x1 and y0 <= y1");
  }
}

}  // namespace

template <class T, Memory Where>
Pieces Walls<T, Where>::visible_from(std::span<const Point<T>> points, const Box& bounds) const {
  detail::require_indexable(points.size(), "points");
  const Buffer<Point<double>> eyes = in_float64(points);
  polygon::check_vertices(eyes, [](std::size_t i) { return "point " + std::to_string(i); });
  check_view_bounds(bounds);
  const Context& context = state_->context();
  const auto& items = state_->template items<Where>();
  Buffer<Segment<double>> walls;
  if constexpr (Where == Memory::host) {
    walls = in_float64(items);
  } else {
    walls = in_float64(download(context, items));
  }
  return polygon::visible_regions(detail::workers_of(context), walls, eyes, bounds);
}

template Pieces Walls<float>::visible_from(std::span<const Point<float>>, const Box&) const;
template Pieces Walls<double>::visible_from(std::span<const Point<double>>, const Box&) const;
template Pieces Walls<float, Memory::device>::visible_from(std::span<const Point<float>>,
                                                           const Box&) const;
template Pieces Walls<double, Memory::device>::visible_from(std::span<const Point<double>>,
                                                            const Box&) const;

}  // namespace transect
