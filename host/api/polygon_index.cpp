#include "transect/polygon_index.hpp"

#include <algorithm>
#include <vector>

#include "api/lengths.hpp"
#include "api/search.hpp"
#include "polygon/batch.hpp"
#include "polygon/box_about.hpp"
#include "transect/rules/boxes.hpp"
#include "transect/rules/winding.hpp"

namespace transect {
namespace {

using detail::Indexed;
using detail::IndexState;
using detail::Wanted;

Segment<double> diagonal_of(const Box& box) { return {{box.x0, box.y0}, {box.x1, box.y1}}; }

template <class T>
detail::IndexedShapes<T, Memory::host> convex_shapes(const ConvexPolygons<T>& polygons) {
  detail::require_indexable(polygons.size(), "polygons");
  Buffer<Segment<T>> diagonals(polygons.size());
  const auto offsets = polygons.offsets();
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const auto edges = polygons.edges().subspan(offsets[i], offsets[i + 1] - offsets[i]);
    diagonals[i] = rules::empty_box<T>();
    for (const Segment<T>& edge : edges)
      diagonals[i] = rules::box_round(diagonals[i], {edge.end, edge.end});
  }
  return {Indexed::convex_polygons, std::move(diagonals), buffer_of(polygons.edges()),
          buffer_of(polygons.edge_numbers()), buffer_of(offsets)};
}

Buffer<Box> chain_boxes(polygon::Path vertices) {
  using rules::ChainedRings;
  Buffer<Box> boxes(vertices.size() / 4);
  std::ranges::fill(boxes, Box{});
  const ChainedRings rings{vertices.data(), std::ssize(vertices), boxes.data()};
  for (int level = 1; ChainedRings::length(level) < rings.vertex_count; ++level) {
    const std::int64_t length = ChainedRings::length(level);
    for (std::int64_t at = 0; at + length < rings.vertex_count; at += length) {
      Segment<double> all =
          diagonal_of(polygon::box_about(vertices.subspan(at, level == 1 ? length + 1 : 1)));
      for (std::int64_t part = 0; level > 1 && part < ChainedRings::length(1); ++part) {
        all = rules::box_round(all, diagonal_of(boxes[rings.place(level - 1, at) + part]));
      }
      boxes[rings.place(level, at)] = {all.start.x, all.start.y, all.end.x, all.end.y};
    }
  }
  return boxes;
}

detail::IndexedShapes<double, Memory::host> ring_shapes(const PolygonView& polygons, Fill fill) {
  detail::require_indexable(polygons.size(), "polygons");
  polygon::check(polygons);
  const polygon::Rings all = polygon::rings_of(polygons, 0, polygons.size());
  detail::require_indexable(all.size(), "rings");
  std::vector<Segment<double>> diagonals;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint32_t> owners;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const polygon::Rings rings = polygon::rings_of(polygons, i);
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
      if (rings[ring].empty()) continue;
      diagonals.push_back(diagonal_of(polygon::box_about(rings[ring])));
      offsets.push_back(offsets.back() + std::ssize(rings[ring]));
      owners.push_back(i);
    }
  }
  return {.kind = Indexed::rings,
          .items = buffer_of(diagonals),
          .vertices = buffer_of(all.vertices()),
          .chain_boxes = chain_boxes(all.vertices()),
          .ring_offsets = buffer_of(offsets),
          .ring_polygons = buffer_of(owners),
          .fill = fill};
}

}  // namespace

template <class T, Memory Where>
ConvexIndex<T, Where>::ConvexIndex(const Context& context, const ConvexPolygons<T>& polygons)
    : state_(std::make_shared<IndexState<T>>(context, polygons.size(), convex_shapes(polygons),
                                             Where)) {}

template <class T, Memory Where>
std::size_t ConvexIndex<T, Where>::size() const {
  return state_->size();
}

template <class T, Memory Where>
MatchesWith<Clip<T>, Where> ConvexIndex<T, Where>::clip(const BasicSegments<T, Where>& segments,
                                                        const Page& page) const {
  auto found = search(*state_, segments, "segment", {Wanted::records}, page);
  return {{std::move(found.pairs), found.queries}, std::move(found.clips)};
}

template <Memory Where>
PolygonIndex<Where>::PolygonIndex(const Context& context, const PolygonView& polygons, Fill fill)
    : state_(std::make_shared<IndexState<double>>(context, polygons.size(),
                                                  ring_shapes(polygons, fill), Where)) {}

template <Memory Where>
std::size_t PolygonIndex<Where>::size() const {
  return state_->size();
}

template <Memory Where>
void PolygonIndex<Where>::locate(Points points, SpanIn<Where, std::int32_t> out) const {
  detail::require_length(points.size(), out.size(), "places for results", "points");
  const auto queries = detail::as_segments<Where>(points.data(), points.size());
  // All are checked first, so that a refusal leaves `out` as it was.
  require_valid(*state_->template at_home<Where>().steps, queries, "point");
  static_cast<void>(search(*state_, queries, "point", {Wanted::lowest_items}, {}, out.data()));
}

template <Memory Where>
Matches<Where> PolygonIndex<Where>::containing(Points points, const Page& page) const {
  auto found = search(*state_, detail::as_segments<Where>(points.data(), points.size()), "point",
                      {Wanted::pairs}, page);
  return {std::move(found.pairs), found.queries};
}

template class ConvexIndex<float>;
template class ConvexIndex<double>;
template class ConvexIndex<float, Memory::device>;
template class ConvexIndex<double, Memory::device>;
template class PolygonIndex<Memory::host>;
template class PolygonIndex<Memory::device>;

}  // namespace transect
