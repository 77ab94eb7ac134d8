#include "polygon/piece_list.hpp"

namespace transect::polygon {

Pieces concatenate(const Workers& workers, std::vector<PieceList> lists) {
  struct Place {
    std::int64_t vertex = 0;
    std::int64_t ring = 0;
    std::int64_t piece = 0;
  };
  Array<Place> places(1, {});
  for (const PieceList& part : lists) {
    const Place at = places.back();
    places.push_back({at.vertex + std::ssize(part.list.coords),
                      at.ring + std::ssize(part.list.offsets) - 1,
                      at.piece + std::ssize(part.source)});
  }
  const Place total = places.back();
  Pieces all{{Buffer<Vertex>(total.vertex), Buffer<std::int64_t>(total.ring + 1),
              Buffer<std::int64_t>(total.piece + 1)},
             Buffer<std::int64_t>(total.piece)};
  all.ring_offsets[0] = all.polygon_offsets[0] = 0;
  workers.for_each(lists.size(), [&](std::size_t i) {
    const PieceList part = std::move(lists[i]);
    const Place at = places[i];
    std::ranges::copy(part.list.coords, all.coords.begin() + at.vertex);
    std::ranges::copy(part.source, all.source.begin() + at.piece);
    std::ranges::transform(std::span(part.list.offsets).subspan(1),
                           all.ring_offsets.begin() + at.ring + 1,
                           [&](std::int64_t end) { return at.vertex + end; });
    std::ranges::transform(part.ring_ends, all.polygon_offsets.begin() + at.piece + 1,
                           [&](std::int64_t end) { return at.ring + end; });
  });
  return all;
}

}  // namespace transect::polygon
