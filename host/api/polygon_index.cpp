#include "transect/polygon_index.hpp"

#include <algorithm>
#include <vector>

#include "api/index_state.hpp"
#include "api/lengths.hpp"
#include "api/paging.hpp"
#include "polygon/batch.hpp"
#include "polygon/box_about.hpp"
#include "transect/rules/boxes.hpp"
#include "transect/rules/winding.hpp"

namespace transect {
namespace {

Segment<double> diagonal_of(const Box& box) { return {{box.x0, box.y0}, {box.x1, box.y1}}; }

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

using detail::RingArrays;

std::pair<Buffer<Segment<double>>, RingArrays<Memory::host>> ring_shapes(
    const PolygonView& polygons) {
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
  return {buffer_of(diagonals),
          RingArrays<Memory::host>{buffer_of(all.vertices()), chain_boxes(all.vertices()),
                                   buffer_of(offsets), buffer_of(owners)}};
}

}  // namespace

struct detail::PolygonIndexState : IndexState<double> {
  PolygonIndexState(const Context& context, const PolygonView& polygons, Memory queries,
                    decltype(ring_shapes(polygons)) shapes)
      : IndexState(context, std::move(shapes.first), queries),
        count(polygons.size()),
        fill(polygons.fill),
        rings(std::move(shapes.second)) {}

  template <Memory Side>
  const RingArrays<Side>& rings_on() {
    if constexpr (Side == Memory::host) {
      return rings;
    } else {
      return on_card.get([&] {
        return RingArrays<Side>{
            upload(context(), rings.vertices), upload(context(), rings.chain_boxes),
            upload(context(), rings.offsets), upload(context(), rings.polygons)};
      });
    }
  }

  template <Memory Where>
  Found<Where, std::int32_t> containing(SpanIn<Where, const Point<double>> points, const Page& page,
                                        bool lowest_only) {
    return search<Where>(
        *this, points.data(), points.size(), "point", page,
        [&]<Memory Side>(const Index<double, Side>& boxes, const Point<double>* own,
                         const Pass& pass) {
          const RingArrays<Side>& arrays = rings_on<Side>();
          return PolygonsContaining<Side>{
              boxes,
              {arrays.vertices.data(), static_cast<std::int64_t>(arrays.vertices.size()),
               arrays.chain_boxes.data()},
              arrays.offsets.data(),
              arrays.polygons.data(),
              fill,
              own,
              pass,
              lowest_only};
        });
  }

  std::size_t count;
  Fill fill;
  RingArrays<Memory::host> rings;
  Lazy<RingArrays<Memory::device>> on_card;
};

template <Memory Where>
PolygonIndex<Where>::PolygonIndex(const Context& context, const PolygonView& polygons,
                                  std::optional<Fill> fill)
    : state_(std::make_shared<detail::PolygonIndexState>(context, polygons.filled(fill), Where,
                                                         ring_shapes(polygons))) {}

template <Memory Where>
std::size_t PolygonIndex<Where>::size() const {
  return state_->count;
}

template <Memory Where>
void PolygonIndex<Where>::locate(Points points, SpanIn<Where, std::int32_t> out) const {
  detail::require_length(points.size(), out.size(), "places for results", "points");
  const auto found = state_->containing<Where>(points, {}, true);
  state_->steps<Where>().copy(out.data(), found.records.data(), out.size() * sizeof(std::int32_t));
}

template <Memory Where>
Matches<Where> PolygonIndex<Where>::containing(Points points, const Page& page) const {
  auto found = state_->containing<Where>(points, page, false);
  return {std::move(found.pairs), found.queries};
}

template class PolygonIndex<Memory::host>;
template class PolygonIndex<Memory::device>;

}  // namespace transect
