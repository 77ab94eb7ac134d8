#include "transect/convex_index.hpp"

#include "api/convex_edges.hpp"
#include "api/index_state.hpp"
#include "api/paging.hpp"

namespace transect {
namespace {

template <class T>
Buffer<Segment<T>> convex_boxes(const ConvexPolygons<T>& polygons) {
  detail::require_indexable(polygons.size(), "polygons");
  Buffer<Segment<T>> diagonals(polygons.size());
  const auto offsets = polygons.offsets();
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    const auto edges = polygons.edges().subspan(offsets[i], offsets[i + 1] - offsets[i]);
    diagonals[i] = rules::empty_box<T>();
    for (const Segment<T>& edge : edges)
      diagonals[i] = rules::box_round(diagonals[i], {edge.end, edge.end});
  }
  return diagonals;
}

}  // namespace

template <class T>
struct detail::ConvexIndexState : IndexState<T> {
  ConvexIndexState(const Context& context, const ConvexPolygons<T>& given, Memory queries)
      : IndexState<T>(context, convex_boxes(given), queries), polygons(given) {}

  template <Memory Side>
  rules::ConvexEdges<T> edges() {
    if constexpr (Side == Memory::host) return edges_of(polygons);
    return edges_of(
        on_card.get([&] { return DeviceConvexPolygons<T>(this->context(), polygons); }));
  }

  ConvexPolygons<T> polygons;
  Lazy<DeviceConvexPolygons<T>> on_card;
};

template <class T, Memory Where>
ConvexIndex<T, Where>::ConvexIndex(const Context& context, const ConvexPolygons<T>& polygons)
    : state_(std::make_shared<detail::ConvexIndexState<T>>(context, polygons, Where)) {}

template <class T, Memory Where>
std::size_t ConvexIndex<T, Where>::size() const {
  return state_->size();
}

template <class T, Memory Where>
MatchesWith<Clip<T>, Where> ConvexIndex<T, Where>::clip(const BasicSegments<T, Where>& segments,
                                                        const Page& page) const {
  auto found = detail::search<Where>(
      *state_, segments.columns(), segments.size(), "segment", page,
      [&]<Memory Side>(const detail::Index<T, Side>& boxes, const SegmentColumns<T>& own,
                       const detail::Pass& pass) {
        return detail::ClipToAll<T, Side>{boxes, state_->template edges<Side>(), own, pass};
      });
  return {{std::move(found.pairs), found.queries}, std::move(found.records)};
}

template class ConvexIndex<float>;
template class ConvexIndex<double>;
template class ConvexIndex<float, Memory::device>;
template class ConvexIndex<double, Memory::device>;

}  // namespace transect
