#include "transect/polygon_index.hpp"

#include "api/lengths.hpp"
#include "api/paging.hpp"
#include "api/point_matrix.hpp"
#include "api/point_records.hpp"
#include "api/shape_join.hpp"

namespace transect {
namespace {

/// Locating a point takes about as long as so many rays.
constexpr std::size_t rays_per_point = 2;

}  // namespace

template <Memory Where>
PolygonIndex<Where>::PolygonIndex(const Context& context, const PolygonView& polygons,
                                  std::optional<Fill> fill)
    : state_(std::make_shared<detail::PolygonIndexState>(context, polygons.filled(fill), Where)) {}

template <Memory Where>
std::size_t PolygonIndex<Where>::size() const {
  return state_->size();
}

template <Memory Where>
void PolygonIndex<Where>::locate(Points points, SpanIn<Where, std::int32_t> out) const {
  detail::require_length(points.size(), out.size(), "places for results", "points");
  state_->require_valid<Where>(points.data(), points.size(), "point");
  state_->run<Where>(
      rays_per_point * points.size(),
      static_cast<double>(points.size() * (sizeof(Point<double>) + sizeof(std::int32_t))),
      [&]<Memory Side>() {
        const rules::LocationTree regions = state_->regions<Side>();
        detail::fill_records<Where, Side>(
            *state_, points.data(), points.size(), out.data(),
            [&](const Point<double>* own, std::size_t size, auto* found) {
              return detail::LocatePoints<Side>{regions, own, size, found};
            });
      });
}

template <Memory Where>
Matches<Where> PolygonIndex<Where>::containing(Points points, const Page& page) const {
  const std::size_t expected = detail::queries_in(page, points.size());
  auto found = state_->run<Where>(
      rays_per_point * expected,
      static_cast<double>(expected * (sizeof(Point<double>) + sizeof(Match))), [&]<Memory Side>() {
        const auto take = [&](const detail::Pass& pass) {
          return detail::with_pass<Where, Side>(
              *state_, points.data(), pass, "point", [&](const Point<double>* own) {
                return state_->steps<Side>().answer(
                    detail::PolygonsContaining<Side>{state_->regions<Side>(), size(), own, pass});
              });
        };
        return detail::take_page<Where, Side>(*state_, points.size(), page, take);
      });
  return {std::move(found.pairs), found.queries};
}

template <Memory Where>
Matches<Where> PolygonIndex<Where>::join(const BasicLinesView<Where>& lines,
                                         const Page& page) const {
  return detail::join_shapes(*state_, detail::ShapeBatch<Where>(lines), page);
}

template <Memory Where>
Matches<Where> PolygonIndex<Where>::join(const BasicPolygonView<Where>& polygons,
                                         const Page& page) const {
  return detail::join_shapes(*state_, detail::ShapeBatch<Where>(polygons), page);
}

template <Memory Where>
BitMatrix<Where> PolygonIndex<Where>::visibility(Points points) const {
  return visibility(points, points);
}

template <Memory Where>
BitMatrix<Where> PolygonIndex<Where>::visibility(Points rows, Points columns) const {
  BitMatrix<Where> matrix = detail::matrix_for<Where>(*state_, rows, columns);
  const detail::PointMatrix<double> whole{rows.data(), rows.size(), columns.data(), columns.size(),
                                          matrix.words.data()};
  state_->run<Where>(2 * rays_per_point * rows.size() * columns.size(),
                     8 * static_cast<double>(matrix.words.size()), [&]<Memory Side>() {
                       detail::fill_matrix<Where, Side>(
                           *state_, whole, [&](const detail::PointMatrix<double>& part) {
                             return detail::ObstacleVisibility<Side>{
                                 state_->shapes_with_tree<Side>(), state_->regions<Side>(), part};
                           });
                     });
  return matrix;
}

template class PolygonIndex<Memory::host>;
template class PolygonIndex<Memory::device>;

}  // namespace transect
